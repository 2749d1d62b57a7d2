"""Profiles and logins. Three methods go over real TLS to the local server."""

import os
import time
from pathlib import Path

import jwt
import pytest
import trustme
from dbt.adapters.trino.credentials import TrinoCredentials
from dbt.adapters.trino.logins import authentication
from trino import auth

from keel_testing.engines import engine_for
from keel_testing.engines.loopback import free_ports

pytestmark = [pytest.mark.output("tls"), pytest.mark.sample]


@pytest.fixture
def etc(engine):
    return Path(engine.target["cert"]).parent


def token(etc, seconds=600):
    claims = {"sub": "ann", "exp": int(time.time()) + seconds}
    return jwt.encode(claims, (etc / "jwt.key").read_text(), "RS256")


def logged_in_as(lab, **fields):
    lab.profile(**fields)
    return lab.dbt("show", "--inline", "select current_user as who").result[0].agate_table[0][0]


def refusal(lab, *secrets, **fields):
    lab.profile(**fields)
    run = lab.invoke("show", "--inline", "select 1 as one")
    assert not run.success
    assert "Traceback" not in run.output
    assert not [secret for secret in secrets if secret in run.log]
    return " ".join(run.output.split())


def test_a_password(lab):
    assert logged_in_as(lab, method="LDAP", http_scheme="http") == "ann"
    assert lab.engine.target["password"] not in lab.dbt("debug").log
    assert "error 401" in refusal(lab, "not-the-one", password="not-the-one")


def test_a_token(lab, etc):
    login = {"method": "jwt", "password": None, "user": None}
    assert logged_in_as(lab, jwt_token=token(etc) + "\n", **login) == "ann"
    for wrong in (token(etc, seconds=-600), token(etc)[:-8] + "AAAAAAAA"):
        assert "error 401" in refusal(lab, wrong, jwt_token=wrong, **login)


def test_a_token_file_is_read_again_as_the_run_goes_on(lab, etc, monkeypatch):
    file = lab.root / "token"
    file.write_text(token(etc) + "\n")
    lab.profile(method="jwt", password=None, jwt_token_file=str(file))
    lab.model("m", "select 1 as id", "view")
    read, reads = Path.read_text, []

    def expire_after_two_reads(path, **options):
        reads.extend([path] * (path == file))
        return token(etc, -600) if path == file and len(reads) > 2 else read(path, **options)

    lab.dbt("run")
    monkeypatch.setattr(Path, "read_text", expire_after_two_reads)
    assert "error 401" in lab.fails("run")
    monkeypatch.undo()
    file.unlink()
    assert "No such file" in lab.fails("run")


def test_a_client_certificate(lab, etc):
    def login(file):
        files = dict.fromkeys(("client_certificate", "client_private_key"), str(file))
        return {"method": "certificate", "password": None, **files}

    assert logged_in_as(lab, **login(etc / "ann.pem")) == "ann"
    forged = trustme.CA().issue_cert("ann.example", common_name="ann")
    forged.private_key_and_cert_chain_pem.write_to_path(lab.root / "forged.pem")
    assert "Cannot connect to https://" in refusal(lab, retries=1, **login(lab.root / "forged.pem"))


def test_the_server_is_verified_unless_the_profile_says_not_to(lab, etc, monkeypatch):
    trustme.CA().cert_pem.write_to_path(stranger := str(lab.root / "stranger.pem"))
    assert "certificate verify failed" in refusal(lab, cert=None, retries=1)
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(etc / "ca.pem"))
    assert "certificate verify failed" in refusal(lab, cert=stranger, retries=1)
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", stranger)
    assert logged_in_as(lab, cert=False, suppress_cert_warning=True) == "ann"


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"method": "ldpa"}, "`method` is 'ldpa'. It must be one of: 'none', 'ldap'"),
        ({"method": None}, "`password` would not be sent: it needs `method: ldap`"),
        ({"password": None}, "`method: ldap` needs `password`"),
        ({"password": 271828}, "`password` must be a string"),
        ({"method": "jwt", "password": None}, "needs either `jwt_token` or `jwt_token_file`"),
        ({"host": "http://127.0.0.1"}, "`method: ldap` needs HTTPS"),
        ({"timezone": "Mars/Olympus"}, "`timezone` is 'Mars/Olympus'"),
        ({"http_headers": {"X-Trino-User": "271828"}}, "may not set X-Trino-User"),
        ({"http_headers": {"X-Key": "271828\r\nX: y"}}, "'X-Key' in `http_headers` must be one"),
        ({"connectors": {"lake": "icebreg"}}, "`connectors.lake` is 'icebreg'"),
        ({"session_properties": {"no_such_thing": 1}}, "[INVALID_SESSION_PROPERTY]"),
    ],
)
def test_a_bad_profile_gives_one_clear_message(lab, fields, message):
    assert refusal(lab, "271828", **fields).count(message) == 1


def test_an_unreachable_port(lab):
    [port] = free_ports(1)
    assert f"Cannot connect to https://127.0.0.1:{port}" in refusal(lab, port=port, retries=1)


def test_starburst_fields_get_one_warning(lab):
    lab.profile(
        starburst_url="https://127.0.0.1", starburst_client_id="a", starburst_secret_key="b"
    )
    lab.model("m", "select 1 as id", "view")
    assert ["starburst_*" in warning for warning in lab.dbt("run").warnings] == [True]


def client_object(**fields):
    return authentication(TrinoCredentials("c", "s", "127.0.0.1", 443, user="ann", **fields))


@pytest.mark.parametrize(
    ("method", "handlers"),
    [
        ("oauth", [auth.WebBrowserRedirectHandler, auth.ConsoleRedirectHandler]),
        ("oauth_console", [auth.ConsoleRedirectHandler]),
    ],
)
def test_threads_share_one_oauth_login(method, handlers):
    login = client_object(method=method)
    assert isinstance(login, auth.OAuth2Authentication)
    assert list(map(type, login._redirect_auth_url.handlers)) == handlers
    assert client_object(method=method) is login


def test_kerberos_and_gssapi(monkeypatch):
    monkeypatch.setenv("KRB5_CLIENT_KTNAME", "")
    options = {
        "principal": "ann@EXAMPLE",
        "force_preemptive": True,
        "hostname_override": "other",
        "sanitize_mutual_error_response": False,
        "delegate": True,
    }
    given = {"krb5_config": "krb5.conf", **options}
    assert client_object(
        method="kerberos", keytab="ann.keytab", mutual_authentication=True, **given
    ) == auth.KerberosAuthentication("krb5.conf", "trino", 1, **options)
    assert os.environ["KRB5_CLIENT_KTNAME"] == "ann.keytab"
    assert client_object(
        method="gssapi", mutual_authentication="OPTIONAL", **given
    ) == auth.GSSAPIAuthentication("krb5.conf", None, 2, **options)
    assert client_object(method="gssapi") == auth.GSSAPIAuthentication()


def test_the_suite_signs_in_as_the_profile_does(engine, etc):
    server = {name: engine.target[name] for name in ("type", "port", "cert", "schema")}
    server |= {"host": f"https://{engine.target['host']}", "catalog": "iceberg"}
    files = dict.fromkeys(("client_certificate", "client_private_key"), str(etc / "ann.pem"))
    for login in ({"method": "jwt", "jwt_token": token(etc)}, {"method": "certificate", **files}):
        assert engine_for(server | login).query("select current_user") == [("ann",)]
