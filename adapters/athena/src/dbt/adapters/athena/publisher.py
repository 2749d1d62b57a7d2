"""Publishes staged Hive tables by repointing Glue. No row is written twice, and old files go last.

A change of several partitions takes several calls. So it is first recorded on the staged table,
whose files are complete by then, and every step can be repeated: whichever run next meets that
table finishes the change.
"""

import json
from dataclasses import dataclass
from itertools import accumulate

from dbt_common.exceptions import DbtRuntimeError

from ._shared.run.versions import WriteConflict
from .cleaner import Cleaner, outermost
from .glue import Glue, Partitions
from .glue_tables import Address, GlueTable, Json, at_location, location_of
from .hive_files import Files, among, files_of
from .hive_grammar import read_type
from .locations import is_in_batch_folder, within
from .relation import TableType
from .s3 import S3

#: The parameter of a staged table that holds its change, as JSON. The number is the format's.
PENDING = "keel_publish_1"
#: The parameter of a live table that lists the prefixes which its next change will delete.
SPARED = "keel_replaced_1"
#: Glue's model gives a parameter 512,000 characters, and a record has two lists of prefixes.
_MAX_LIST_CHARACTERS = 250_000


def _spared(entry: GlueTable | None) -> list[str]:
    return list(json.loads(entry.parameters.get(SPARED, "[]"))) if entry else []


def spare(table: Json, prefixes: list[str]) -> None:
    """Adds to what the next change of this definition's table deletes."""
    parameters = table.setdefault("Parameters", {})
    listed = dict.fromkeys([*json.loads(parameters.get(SPARED, "[]")), *prefixes])
    parameters[SPARED] = json.dumps(_as_many_as_fit(list(listed)))


def _as_many_as_fit(prefixes: list[str]) -> list[str]:
    lengths = accumulate(len(json.dumps(prefix)) + len(", ") for prefix in prefixes)
    return prefixes[: sum(length <= _MAX_LIST_CHARACTERS for length in lengths)]


def _old_folders(change: Json) -> list[str]:
    return outermost([*change["spared"], *change["stale"]])


def can_repoint(live: GlueTable, staged: GlueTable) -> bool:
    """The live keys keep their types, as they must under a partition index."""
    same_kind = live.type is staged.type and live.type is not TableType.ICEBERG
    if not (same_kind and live.partition_keys == staged.partition_keys):
        return False
    kept, arriving = (
        [read_type(key["Type"], 3) for key in table.raw.get("PartitionKeys") or ()]
        for table in (live, staged)
    )
    return all(was.holds(now) for was, now in zip(kept, arriving, strict=True))


@dataclass(frozen=True)
class Publisher:
    glue: Glue
    s3: S3
    cleaner: Cleaner

    def publish(
        self,
        action: str,
        staged: GlueTable,
        target: Address,
        live: GlueTable | None,
        keep_old_files: bool = False,
        read: Files | None = None,
    ) -> None:
        """`replace` the table, `overwrite` the staged partitions, or `append`.

        If the staged table was made from the live one's files, `read` has those.
        """
        if live and read is not None:
            touched = None if action == "replace" else self.glue.partitions(staged)
            if self._has_changed(live, self.glue.partitions(live, touched), read, action):
                raise WriteConflict(target)
        replaced = self._replaced_by(action, staged, live) if live and not keep_old_files else []
        # A query that has already read the old entry would find no rows if its files went now.
        places = self.cleaner.places
        spared = _as_many_as_fit([p for p in replaced if places.owns(p) and not places.fixed])
        stale = [*set(replaced) - set(spared), *(_spared(live) if action != "append" else ())]
        change: Json = {
            "action": action,
            "target": target.name,
            "archive": keep_old_files,
            "spared": spared,
            "rewrites": read is not None,
        }
        if action == "replace" and live and not live.partition_keys and replaced == spared:
            # One call does it, and the live entry names what to delete, so nothing needs a record.
            self.cleaner.release(stale, target, filter(None, (live.location, staged.location)))
            stale = []
        else:
            change["stale"] = _as_many_as_fit(stale)
            if read is not None:
                change["old_files"] = self._count_old_files(change)
            record = {PENDING: json.dumps(change)}
            self.glue.update(
                staged, staged.definition() | {"Parameters": staged.parameters | record}
            )
        self._apply(change | {"stale": stale}, staged, target, live, read)

    def _has_changed(self, live: GlueTable, present: Partitions, read: Files, action: str) -> bool:
        is_whole = action == "replace"
        expected = read if is_whole else among(read, live, present)
        return files_of(self.s3, live, present, is_whole) != expected

    def _count_old_files(self, change: Json) -> int:
        return sum(1 for folder in _old_folders(change) for _ in self.s3.files(folder))

    def _replaced_by(self, action: str, staged: GlueTable, live: GlueTable) -> list[str]:
        if action != "overwrite":
            return self.cleaner.prefixes(live) if action == "replace" else []
        if live.is_projected:
            return []  # Its readers stay in the old folders, which then take the new files.
        touched = self.glue.partitions(live, self.glue.partitions(staged)).values()
        return [p for p in map(location_of, touched) if not within(str(live.location), p)]

    def finish(self, staged: GlueTable, target: Address) -> bool:
        """Completes a change that was cut short. False if there is none that still applies."""
        if PENDING not in staged.parameters:
            return False
        change, live = json.loads(staged.parameters[PENDING]), self.glue.get(target)
        if change["target"] != target.name or not (
            can_repoint(live, staged) if live else change["action"] == "replace"
        ):
            return False
        # Another writer may have come since a rewrite read its rows, so one is not begun now.
        if live and change.get("rewrites") and not self._has_begun(staged, live):
            return False
        # One call publishes an unpartitioned table. If it was not made, the old rows stay.
        if (
            change["action"] == "replace"
            and live
            and not live.partition_keys
            and live.location != staged.location
        ):
            return False
        if (
            "old_files" in change
            and (added := self._count_old_files(change) - change["old_files"]) > 0
        ):
            folders = ", ".join(_old_folders(change)[:10])
            raise DbtRuntimeError(
                f"A rewrite of {target} was cut short, and finishing it would lose rows that "
                f"another tool has added since. They are in the newest {added} of the files in "
                f"{folders}. Move those files elsewhere, run again, and then load them."
            )
        self._apply(change, staged, target, live)
        return True

    def _has_begun(self, staged: GlueTable, live: GlueTable) -> bool:
        present = self.glue.partitions(live, self.glue.partitions(staged))
        places = str(live.location), *map(location_of, present.values())
        return any(within(place, str(staged.location)) for place in places)

    def _apply(
        self,
        change: Json,
        staged: GlueTable,
        target: Address,
        live: GlueTable | None,
        read: Files | None = None,
    ) -> None:
        arriving, replaces = self.glue.partitions(staged), change["action"] == "replace"
        present = self.glue.partitions(live, None if replaces else arriving) if live else {}
        if change["action"] == "append" and live:
            self._append(staged, live, arriving, present)
            self.drop(staged)
            return
        spared = {SPARED: json.dumps(change["spared"])}
        if replaces:
            self._write_definition(staged, target, live, spared, change["archive"])
        else:
            self.glue.edit(target, lambda table: table.setdefault("Parameters", {}).update(spared))
        self.glue.write_partitions(target, arriving, present)
        # Another writer may have added a partition since the table got its new location.
        earlier = (
            v for v, p in present.items() if not within(location_of(p), str(staged.location))
        )
        # A record of an earlier release may list partitions to empty.
        emptied = earlier if replaces else map(tuple, change.get("emptied", ()))
        self.glue.delete_partitions(
            target, [values for values in emptied if values not in arriving]
        )
        # New statements now write elsewhere, so this second look leaves no gap.
        if live and read is not None and self._has_changed(live, present, read, change["action"]):
            self._point_back(live, present, arriving, staged)
            raise WriteConflict(target)
        in_use = [str(staged.location), *map(location_of, arriving.values())]
        if live and change["stale"] and not replaces:
            # A folder that was replaced may since have been given to a partition again.
            in_use += self.cleaner.partition_folders(live)
        self.cleaner.release(change["stale"], target, outermost(in_use))
        self.glue.delete(staged.address)

    def _point_back(
        self, live: GlueTable, present: Partitions, arriving: Partitions, staged: GlueTable
    ) -> None:
        now = self.glue.require(live.address)
        self.glue.update(now, live.definition())
        self.glue.write_partitions(live.address, present, self.glue.partitions(now, present))
        self.glue.delete_partitions(live.address, arriving.keys() - present.keys())
        self.glue.edit(staged.address, lambda table: table["Parameters"].pop(PENDING, None))

    def _write_definition(
        self,
        source: GlueTable,
        target: Address,
        live: GlueTable | None,
        spared: Json,
        archive: bool,
    ) -> None:
        definition = source.definition()
        parameters = definition["Parameters"] = source.parameters | spared
        parameters.pop(PENDING, None)
        types = dict(source.partition_keys)
        if live:
            types |= {key["Name"]: key["Type"] for key in live.raw.get("PartitionKeys") or ()}
        for key in definition.get("PartitionKeys", ()):
            key["Type"] = types[key["Name"]]
        parameters |= {"classification": source.file_format} if source.file_format else {}
        if not live:
            self.glue.create(target, definition)
        elif definition != live.definition():
            self.glue.update(live, definition, archive)

    def _append(
        self, staged: GlueTable, live: GlueTable, arriving: Partitions, present: Partitions
    ) -> None:
        """A failed INSERT leaves files that queries read. These were written whole, elsewhere."""
        if not live.partition_keys:
            self.s3.copy(str(staged.location), str(live.location))
        wanted = {}
        for values, partition in arriving.items():
            is_listed = values in present and not live.is_projected
            place = location_of(present[values]) if is_listed else live.standard_folder(partition)
            if not (is_listed or live.is_projected):
                # A dropped partition keeps its files, which would come back to life.
                self.cleaner.release([place], live.address)
            self.s3.copy(location_of(partition), place)
            wanted[values] = at_location(partition, place)
        self.glue.write_partitions(live.address, wanted, present)

    def rename(self, live: GlueTable, name: Address) -> None:
        """The table is whole under one name or the other throughout."""
        self.glue.create(name, live.definition())
        self.glue.write_partitions(name, self.glue.partitions(live), {})
        self.glue.delete(live.address)

    def drop(self, entry: GlueTable, beside: Address | None = None) -> None:
        """A scratch table, less the files that it shares with the table `beside` it."""
        live = self.glue.get(beside) if beside and entry.location else None
        is_inside = is_in_batch_folder(str(entry.location))
        used_by = self.cleaner.partition_folders if is_inside else self.cleaner.prefixes
        in_use = used_by(live) if live else []
        self.cleaner.release(
            [*self.cleaner.prefixes(entry), *_spared(entry)], entry.address, in_use
        )
        self.glue.delete(entry.address)

    def drop_live(self, live: GlueTable) -> None:
        """Its entry goes first, so that nobody reads it half deleted."""
        prefixes = [*self.cleaner.prefixes(live), *_spared(live)]
        self.glue.delete(live.address)
        self.cleaner.release(prefixes, live.address)

    def expire_versions(self, target: Address, keep: int, with_files: bool) -> list[GlueTable]:
        kept, expired = self.glue.expire_versions(target, keep)
        if with_files and expired:
            in_use = [*self.cleaner.prefixes(kept[0]), *filter(None, (v.location for v in kept))]
            self.cleaner.release(filter(None, (v.location for v in expired)), target, in_use)
        return expired
