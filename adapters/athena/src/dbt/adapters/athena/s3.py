"""Files, by the prefix."""

from collections.abc import Iterator, Set
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any

from ._shared.dbt.errors import ServerError
from ._shared.dbt.retries import attempts, backoff
from .aws import Aws, Json

_COPY_THREADS = 8
#: The most that one call copies. S3 allows 5 GB.
_MAX_COPY_BYTES = 2**30
_DELETE_RETRIES = 2
_ENCRYPTION = ("ServerSideEncryption", "SSEKMSKeyId", "BucketKeyEnabled")


class S3:
    def __init__(self, aws: Aws) -> None:
        self._aws = aws

    def put(self, uri: str, body: bytes, **extra: Any) -> None:
        bucket, key = _split(uri)
        self._aws.call("s3:PutObject", Bucket=bucket, Key=key, Body=body, **extra)

    def get(self, uri: str) -> bytes:
        from botocore.exceptions import BotoCoreError

        bucket, key = _split(uri)
        try:
            return bytes(self._aws.call("s3:GetObject", Bucket=bucket, Key=key)["Body"].read())
        except BotoCoreError as error:
            raise ServerError(f"Cannot read {uri}: {error}", type(error).__name__) from None

    def is_empty(self, prefix: str) -> bool:
        return not any(self._pages(prefix))

    def files(self, prefix: str) -> Iterator[tuple[str, str]]:
        """The address and the ETag of each."""
        bucket, _ = _split(prefix)
        for page in self._pages(prefix):
            yield from ((f"s3://{bucket}/{item['Key']}", item["ETag"]) for item in page)

    def delete(self, prefix: str) -> None:
        for page in self._pages(prefix):
            request = {"Objects": [{"Key": item["Key"]} for item in page], "Quiet": True}
            for _ in attempts(backoff(0.1, 1, _DELETE_RETRIES)):
                reply = self._aws.call("s3:DeleteObjects", Bucket=_split(prefix)[0], Delete=request)
                if not (errors := reply.get("Errors", [])):
                    break
            else:
                first = errors[0]
                raise ServerError(
                    f"Cannot delete {first['Key']}: {first['Message']}", first["Code"]
                )

    @contextmanager
    def copied(self, source: str, destination: str) -> Iterator[None]:
        """Copies before the block, and after it whatever another writer has added meanwhile."""
        done = self.copy(source, destination)
        yield
        self.copy(source, destination, done)

    def copy(self, source: str, destination: str, done: Set[str] = frozenset()) -> Set[str]:
        """Keeps each file's name and encryption, and returns the keys. It may be repeated."""
        (bucket, folder), (to_bucket, to_folder) = _split(source), _split(destination)

        def copy_one(key: str) -> None:
            head = self._aws.call("s3:HeadObject", Bucket=bucket, Key=key)
            origin = {"Bucket": bucket, "Key": key}
            copy = {"Bucket": to_bucket, "Key": to_folder + key.removeprefix(folder)}
            encryption = {name: head[name] for name in _ENCRYPTION if name in head}
            if head["ContentLength"] <= _MAX_COPY_BYTES:
                self._aws.call("s3:CopyObject", CopySource=origin, **copy, **encryption)
            else:
                self._copy_in_parts(origin, head["ContentLength"], copy, encryption)

        keys = {item["Key"] for page in self._pages(source) for item in page}
        with ThreadPoolExecutor(_COPY_THREADS) as pool:
            list(pool.map(copy_one, sorted(keys - done)))
        return keys

    def _copy_in_parts(self, origin: Json, size: int, copy: Json, encryption: Json) -> None:
        started = self._aws.call("s3:CreateMultipartUpload", **copy, **encryption)
        upload, parts = copy | {"UploadId": started["UploadId"]}, []
        try:
            for number, first in enumerate(range(0, size, _MAX_COPY_BYTES), start=1):
                reply = self._aws.call(
                    "s3:UploadPartCopy",
                    CopySource=origin,
                    CopySourceRange=f"bytes={first}-{min(first + _MAX_COPY_BYTES, size) - 1}",
                    PartNumber=number,
                    **upload,
                )
                parts.append({"PartNumber": number, "ETag": reply["CopyPartResult"]["ETag"]})
            self._aws.call("s3:CompleteMultipartUpload", MultipartUpload={"Parts": parts}, **upload)
        except ServerError:
            with suppress(ServerError):
                self._aws.call("s3:AbortMultipartUpload", **upload)
            raise

    def _pages(self, prefix: str) -> Iterator[list[Json]]:
        bucket, folder = _split(prefix)
        if not folder:
            raise ServerError(
                f"{prefix} is a whole bucket, which is never a table's to empty.", "BUCKET"
            )
        for page in self._aws.pages("s3:ListObjectsV2", Bucket=bucket, Prefix=f"{folder}/"):
            if items := page.get("Contents"):
                yield items


def _split(uri: str) -> tuple[str, str]:
    bucket, _, key = uri.partition("://")[2].partition("/")
    return bucket, key.rstrip("/")
