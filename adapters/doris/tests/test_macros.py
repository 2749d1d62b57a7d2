"""dbt's cross-database macros give what dbt's own SQL gives on Doris, where it works there."""

from datetime import date, datetime

import pytest

from keel_testing.engines.doris.simulator import NEW, OLD
from keel_testing.expressions import check, macro

pytestmark = pytest.mark.sample

MOMENT = "'2024-05-15 13:47:59.987654'"
CASES = {
    macro("split_part", "'abc'", "','", 1): "abc",
    macro("split_part", "'abc'", "','", -1): "abc",
    macro("split_part", "'a,b'", "','", 3): None,
    macro("split_part", "null", "','", 1): None,
    """{{ dbt.hash(dbt.concat(["'a'", "'b'"])) }}""": "187ef4436122d1cc2f40dc2b92f0eba0",
    """array_size({{ dbt.array_append(dbt.array_construct([]), 4) }})""": 1,
    """array_size({{ dbt.array_concat(dbt.array_construct([1, 2]), "array(3)") }})""": 3,
    macro("length", "'中é'"): 5,
    macro("cast_bool_to_text", "1 = 2"): "0",
    macro("cast", "'abcdef'", "varchar(3)"): "abc",
    macro("safe_cast", "'NA'", "integer"): None,
    macro("date_trunc", "month", "date '2024-05-15'"): date(2024, 5, 1),
    macro("date_trunc", "millisecond", MOMENT): datetime(2024, 5, 15, 13, 47, 59, 987000),
    macro("dateadd", "quarter", 1, MOMENT): datetime(2024, 8, 15, 13, 47, 59, 987654),
    macro("datediff", "'2024-01-31'", "'2024-02-01'", "month"): 0,
    macro("datediff", "'2024-02-01'", MOMENT, "quarter"): 1,
    macro("datediff", "'2024-05-15 13:47:59.9856'", MOMENT, "millisecond"): 2,
    f"timestampdiff(hour, {macro('current_timestamp')}, now())": 9,
}


@pytest.mark.parametrize("version", [NEW, OLD])
def test_edges_in_a_session_outside_utc(lab_on, version):
    lab = lab_on(version)
    lab.profile(time_zone="+09:00")
    check(lab, CASES)
