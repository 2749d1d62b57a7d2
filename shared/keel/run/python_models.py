"""Runs a Python model to get a query. From there on it is built as a SQL model is."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

from dbt_common.exceptions import DbtRuntimeError

from ..config.python import PythonConfig
from ..dbt.column import Columns
from ..dbt.errors import ServerError
from ..dbt.relation import KeelRelation
from ..plan.preview import Preview
from ..sources.python.child import Child, find_interpreter
from ..sources.python.ibis_types import ibis_type
from ..sources.python.worker.wire import Message, Spool
from .engine import Engine
from .materializations.base import Materialization

#: They shape the text that dbt appends to a model, in place of which it gets an object of ours.
_UNUSED_MACROS = "py_script_postfix", "build_ref_function", "build_source_function"
#: Ibis writes casts to these in a way that MySQL's grammar refuses, or that loses digits.
_CAST_TARGETS = "bigint", "double", "text", "timestamp(6)"


def preview_python(engine: Engine[Any], materialization: Materialization) -> Preview:
    """Code can do anything, so a plan does not run it."""
    build, contract = engine.build, engine.spec.contract
    engine.macros.warn("A plan does not run Python, so the columns may change.")
    if not (live := build.existing):
        return Preview("create")
    build.query = f"select * from {live}"
    if contract and contract.mismatch(engine.columns_of(live)):
        return Preview("may fail" if build.continued else "rebuild")
    return materialization.preview()


class LocalModel:
    """Making one refuses a wrong config or a missing extra, and sends no SQL."""

    def __init__(self, engine: Engine[Any]) -> None:
        self._engine, self._build, self._warehouse = engine, engine.build, engine.warehouse
        self._node, self._root = engine.build.node, Path(engine.warehouse.project.project_root)
        self._config = config = PythonConfig.parse(self._node)
        self._install_line = f"pip install '{engine.DISTRIBUTION}[python]'"
        needed = ("pyarrow",) if config.executable else ("pyarrow", "ibis")
        if not all(map(find_spec, needed)):
            raise DbtRuntimeError(f"Python models need an extra. Run: {self._install_line}")
        self._interpreter = find_interpreter(config.executable, self._root)
        places = "beside dbt, or in the environment that `python_executable` names"
        engine.mention_idle(f"install them {places}", "packages")
        override = engine.macros.override_of(*_UNUSED_MACROS)
        if override and self._warehouse.is_first_mention(override):
            engine.macros.warn(f"The macro `{override}` is ignored: Python models do not use it.")

    def run(self) -> str:
        """The SQL of the expression that it returns, or of its frame once that is staged."""
        with Spool() as frame:
            with Child(self._interpreter, self._root, self._config, self._node["name"]) as child:
                child.send(self._job())
                result = self._serve(child, frame)
            return str(result["sql"]) if "sql" in result else self._staged(frame)

    def _job(self) -> Message:
        this, dialect = self._build.target, self._warehouse.dialect
        return {
            "path": self._node["original_file_path"],
            "code": self._code(),
            "config": dict(self._node["config"]),
            "this": (this.database, this.schema, this.identifier, this.render()),
            "is_incremental": bool(self._engine.macros.call("is_incremental")),
            "grammar": dialect.ibis_name,
            "casts": {name: dialect.cast_type(name) for name in _CAST_TARGETS},
            "install_line": self._install_line,
        }

    def _code(self) -> str:
        """dbt strips the file's first blank lines, which a traceback must count."""
        project, code = self._warehouse.project, str(self._node["raw_code"])
        package = self._root / project.packages_install_path / self._node["package_name"]
        for folder in (self._root, package):
            file = folder / self._node["original_file_path"]
            if file.is_file() and (text := file.read_text("utf-8")).strip() == code:
                return str(text)
        return code

    def _serve(self, child: Child, frame: Spool) -> Message:
        """Answers the model's requests until it returns."""
        while True:
            request, payload = child.receive()
            match request.pop("kind"):
                case "returned":
                    return request
                case "failed":
                    raise DbtRuntimeError(request["message"])
                case "batch":
                    frame.add(payload)
                case "stage":
                    child.send({"answer": self._staged(frame)})
                    frame.clear()
                case question:
                    child.send(self._reply(child, question, request))

    def _reply(self, child: Child, question: str, request: Message) -> Message:
        """An error goes to the model, which then fails at the line that asked."""
        answer: object = None
        try:
            match question:
                case "fetch":
                    self._warehouse.connections.stream_rows(
                        self._read_only(request["sql"]), lambda rows: child.send({"rows": rows})
                    )
                case "input":
                    find = self._engine.macros.context[request["function"]]
                    answer = self._table(find(*request["args"], **request["kwargs"]))
                case "table":
                    answer = self._table(self._relation(request["path"]))
                case "query":
                    answer = self._query(request["sql"])
                case _:
                    answer = list(map(self._warehouse.dialect.string, request["texts"]))
        except DbtRuntimeError as error:
            if isinstance(error, ServerError) and error.cause in ("CANCELLED", "UNKNOWN_OUTCOME"):
                raise
            return {"error": error.msg}
        return {"answer": answer}

    # What the model reads.

    def _relation(self, path: list[str]) -> KeelRelation:
        """What the path leaves out is as for the model's own table."""
        this = self._build.target
        parts = dict(zip(("identifier", "schema", "database"), reversed(path), strict=False))
        is_foreign = "schema" in parts and not this.include_policy.database
        database = parts.get("database", None if is_foreign else this.database)
        relation = self._warehouse.relation(database, parts.get("schema", this.schema), path[-1])
        return relation.quote(True, True, True)

    def _table(self, relation: Any) -> Message:
        """With any filter of --empty, --sample or a microbatch. An override may give text."""
        if not isinstance(relation, KeelRelation):
            return self._query(f"select * from {relation}")
        if relation.is_cte:
            sql = self._warehouse.manifest.ephemeral_sql(relation)
            return self._query(f"with {relation.render()} as (\n{sql}\n)\nselect * from {relation}")
        whole = relation.replace(limit=None, event_time_filter=None)
        columns = self._engine.columns_of(whole)
        if not columns or str(relation) != whole.render():
            return self._query(f"select * from {relation}", columns)
        return {"relation": whole.render(), "columns": self._typed(columns)}

    def _query(self, sql: str, columns: Columns = ()) -> Message:
        sql = self._read_only(sql)
        return {"query": sql, "columns": self._typed(columns or self._engine.describe(sql).columns)}

    def _typed(self, columns: Columns) -> list[tuple[str, Any]]:
        return [(c.name, ibis_type(c.sql_type, self._warehouse.dialect)) for c in columns]

    def _read_only(self, sql: str) -> str:
        dialect = self._warehouse.dialect
        sql = dialect.lexer.without_final_semicolon(sql)
        if ";" in dialect.lexer.code_of(sql) or not dialect.only_reads(sql):
            raise DbtRuntimeError(
                "A model's `session` takes one query that only reads. Return the rows to store, "
                "and put any other statement in a hook."
            )
        return sql

    # What it returns.

    def _staged(self, batches: Spool) -> str:
        from ..sources.python.frames import Frame

        engine, dialect = self._engine, self._warehouse.dialect
        if batches.is_empty and (live := self._build.continued):
            return engine.macros.sql("get_empty_subquery_sql", f"select * from {live}")
        label = f"The frame of {self._node['original_file_path']}"
        frame = Frame(batches, label, dialect, engine.traits, engine.can_load)
        return frame.query_of(engine.stage_bulk(frame))
