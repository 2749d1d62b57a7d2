"""No error or log line has a secret, however it was mistyped."""

import pytest
from botocore.exceptions import ClientError, HTTPClientError
from dbt.adapters.athena._shared.dbt.errors import ServerError
from dbt.adapters.athena.credentials import AthenaCredentials

pytestmark = pytest.mark.sample

SECRET = "8675309112358"
MISTYPED = [
    [{"SSECustomerKey": SECRET}],
    f"SSECustomerKey={SECRET}",
    {"SSECustomerKey": int(SECRET)},
    {f"SSECustomerKey:{SECRET}": None},
]


@pytest.mark.parametrize("arguments", MISTYPED)
def test_mistyped_upload_arguments(lab, service, arguments):
    lab.write("seeds/s.csv", "id\n1\n")
    lab.describe("s", "seeds", config={"seed_s3_upload_args": arguments})
    runs = [lab.invoke("seed")]
    service.profile(seed_s3_upload_args=arguments)
    runs += [lab.invoke("seed"), lab.invoke("debug")]
    for run in runs:
        assert not run.success
        assert "`seed_s3_upload_args" in run.log
        assert SECRET not in run.log


def profile():
    secrets = ("aws_secret_access_key", "aws_session_token", "assume_role_external_id")
    return AthenaCredentials(
        database="d",
        schema="s",
        region_name="r",
        aws_access_key_id="k",
        assume_role_arn="role",
        seed_s3_upload_args={"SSECustomerKey": SECRET},
        **dict.fromkeys(secrets, SECRET),
    )


def test_target_has_the_settings_and_none_of_the_secrets():
    target = dict(profile().connection_info(with_aliases=True))
    assert (target["num_retries"], target["spark_work_group"], target["catalog"]) == (5, None, "d")
    assert SECRET not in f"{target} {profile()!r}"


@pytest.mark.parametrize(
    "error",
    [
        ClientError({"Error": {"Code": "Invalid", "Message": message}}, "GetTable")
        for message in (f"Value '{SECRET}' at 'externalId'", "host:h\nx-amz-security-token:other\n")
    ]
    + [HTTPClientError(error="Invalid header value b'other\\n'")],
)
def test_an_error_that_quotes_the_request(error, monkeypatch):
    def fail(_):
        raise error

    aws = profile().aws
    monkeypatch.setattr(aws, "client", fail)
    with pytest.raises(ServerError, match=r"\*\*\*") as raised:
        aws.call("glue:GetTable")
    assert SECRET not in str(raised.value)
    assert "other" not in str(raised.value)
