"""Profiles, sessions, TLS, and the two ways in which a seed travels."""

import socket
import ssl
from unittest.mock import patch

import pytest
import trustme
from dbt.adapters.doris import stream_load

from keel_testing.engines.doris.simulator import OLD
from keel_testing.suite.mysql_wire import WireFaults

pytestmark = pytest.mark.sample

SEED = 'name,price,count\nit\'s \\N,19.99,1\n"a\tb",0.06,\n'
SEED_ROWS = [("a\tb", 0.06, None), ("it's \\N", 19.99, 1)]


@pytest.fixture
def closed_port():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield unused.getsockname()[1]


def test_the_old_adapters_profiles(lab):
    lab.profile(database=lab.schema, session_variables={"exec_mem_limit": 4096}, query_timeout=77)
    lab.model(
        "m",
        "select '{{ target.database }}' as d, '{{ target.username }}' as u, "
        "@@exec_mem_limit as m, @@query_timeout as t",
    )
    output = lab.dbt("debug").output
    assert "All checks passed" in output
    assert lab.engine.target["password"] not in output
    assert not [
        sql for sql in lab.dbt("run").statements if sql.upper().endswith(("BEGIN", "COMMIT"))
    ]
    assert lab.rows("m") == [("internal", "root", 4096, 77)]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"password": "wrong-secret"}, "as 'root': [1045] Access denied"),
        ({"schema": None}, "`schema` is required"),
        ({"database": "nowhere"}, "Unknown catalog 'nowhere'"),
        ({"session_variables": {"no_such_thing": 1}}, "Unknown system variable"),
        ({"session_variables": {"sql_mode": "no_backslash_escapes"}}, "cannot be quoted safely"),
        ({"ssl": True}, "SSL is required but the server doesn't support it"),
        ({"ssl_ca_path": "no-such-file.pem"}, "Cannot load `ssl_ca`"),
    ],
)
def test_a_bad_profile_gives_a_clear_message(lab, fields, message):
    lab.profile(**fields)
    lab.model("m", "select 1 as id")
    output = lab.fails("run")
    assert message in output
    assert str(fields.get("password", lab.engine.target["password"])) not in output


def test_an_unreachable_server_is_named(lab, closed_port):
    lab.profile(host="127.0.0.1", port=closed_port, retries=0)
    assert f"Cannot connect to 127.0.0.1:{closed_port}" in lab.fails("debug")


class TestWireFaults(WireFaults):
    pass


def seed(lab):
    """Whether the rows went by INSERT."""
    lab.write("seeds/s.csv", SEED)
    run = lab.dbt("seed")
    assert lab.engine.target["password"] not in run.log
    return any("insert into" in sql for sql in run.statements)


def test_a_seed_goes_by_stream_load_in_parts_and_past_no_proxy(lab_on, closed_port, monkeypatch):
    lab = lab_on(OLD)
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{closed_port}")
    monkeypatch.setattr(stream_load, "_LOAD_BYTES", 1)
    lab.describe("s", "seeds", config={"duplicate_key": "count"})
    assert not seed(lab)
    assert lab.rows("s", "name, price, count") == SEED_ROWS


@pytest.mark.parametrize("closed", ["frontend", "backend", "by the profile"])
def test_a_seed_goes_by_insert_where_http_is_closed(lab_on, closed_port, closed):
    lab = lab_on()
    if closed == "backend":
        lab.simulator.frontend.redirects_to = closed_port
    else:
        lab.profile(http_port=closed_port if closed == "frontend" else 0)
    lab.describe("s", "seeds", config={"duplicate_key": "count"})
    assert seed(lab)
    assert lab.rows("s", "name, price, count") == SEED_ROWS


def test_a_load_that_breaks_off_is_not_sent_again(lab_on):
    lab = lab_on()
    seed(lab)
    put = stream_load.StreamLoad._put

    def lose_the_reply(self, http, address, body):
        reply = put(self, http, address, body)
        if body:
            raise stream_load.requests.ConnectionError
        return reply

    lab.write("seeds/s.csv", "id\n1\n")
    with patch.object(stream_load.StreamLoad, "_put", lose_the_reply):
        assert "lines 2 to 2: Stream Load to 127.0.0.1" in lab.fails("seed")
    assert (lab.rows("s"), lab.relations()) == (SEED_ROWS, {"s": "table"})


def test_a_seed_loses_no_row_to_its_layout(lab):
    seed(lab)
    lab.write("seeds/s.csv", "id,v\n1,a\n1,b\n")
    partition = {"partition_by": "id", "partition_by_init": "partition p values less than (0)"}
    for config, message in [
        ({"table_model": "unique", "unique_key": "id"}, "Duplicate keys"),
        (partition, "Stream Load failed: Status: Fail"),
    ]:
        lab.describe("s", "seeds", config=config)
        assert message in lab.fails("seed")
    assert lab.rows("s") == SEED_ROWS


def test_tls_verifies_both_ends_and_keeps_the_password_off_http(lab_on, tmp_path):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.configure_trust(context)
    context.verify_mode = ssl.CERT_REQUIRED
    client = authority.issue_cert("client.example")
    files = {
        "ssl_ca_path": authority.cert_pem,
        "ssl_cert_path": client.cert_chain_pems[0],
        "ssl_key_path": client.private_key_pem,
        "stranger": trustme.CA().cert_pem,
    }
    for name, pem in files.items():
        pem.write_to_path(tmp_path / name)
    paths = {name: str(tmp_path / name) for name in files if name != "stranger"}

    lab = lab_on(tls=context)
    lab.profile(**paths)
    assert seed(lab)
    assert lab.rows("s") == SEED_ROWS
    assert lab.simulator.frontend.requests == 0
    lab.profile(**paths | {"ssl_ca_path": str(tmp_path / "stranger")}, retries=0)
    assert "certificate verify failed" in lab.fails("seed")
