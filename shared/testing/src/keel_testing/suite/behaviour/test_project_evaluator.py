"""Our macros for dbt_project_evaluator."""

import pytest

from keel_testing.expressions import macro
from keel_testing.package_stand_ins import define, install, printed

pytestmark = pytest.mark.sample


def test_its_lists_are_sorted_and_its_column_may_be_named_database(lab):
    own = define("default__quote_identifier(name)", "{{ name }}")
    install(lab, {"dbt_project_evaluator": own})
    words = lab.select("word", ("b",), ("d",), ("a",), ("c",))
    name = printed("dbt_project_evaluator", "quote_identifier", "database")
    lab.write(
        "dbt_packages/dbt_project_evaluator/models/listed.sql",
        f"select {macro('listagg', 'word')} as {name} from ({words}) words",
    )
    lab.dbt("run")
    assert lab.rows("listed", lab.engine.quote("database")) == [("a,b,c,d",)]
