"""Nothing is lost, whenever a run stops."""

import pytest

from keel_testing.changes import CHANGES, model, rerun, store_feeds
from keel_testing.crash_sweep import NEW, sweep

FORMATS, VIEWS = pytest.mark.formats, pytest.mark.feature("materialized_views")


@pytest.fixture
def lab(lab):
    store_feeds(lab)
    return lab


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=VIEWS if "materialized" in n else FORMATS) for n in CHANGES]
)
def test_an_error_or_a_kill_at_any_step_loses_nothing(lab, name, record_property):
    findings = sweep(lab, CHANGES[name], kills=[True, False])
    record_property("stop_points", findings.stop_points)
    assert findings.windows == lab.engine.windows_in(name)


@pytest.mark.parametrize("name", ["table", pytest.param("delete+insert", marks=pytest.mark.sample)])
def test_a_sample_of_kills(lab, name):
    assert sweep(lab, CHANGES[name], kills=[True]).windows == lab.engine.windows_in(name)


def test_the_sweep_catches_an_unsafe_materialization(lab):
    lab.write(
        "macros/unsafe.sql",
        """{% materialization unsafe, default %}
        {% do run_query(drop_table(this)) %}
        {% call statement('main') %} {{ create_table_as(false, this, sql) }} {% endcall %}
        {{ return({'relations': [this]}) }}
        {% endmaterialization %}""",
    )
    with pytest.raises(AssertionError, match="a run that fails leaves None"):
        sweep(lab, rerun(model("unsafe"), NEW), kills=[True])
