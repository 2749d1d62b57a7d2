"""Moves the files of a Hive table. Each part is copied before Glue points to the copy.

Every step can be repeated, and the table's next change completes a move that was cut short.
"""

import uuid
from collections.abc import Mapping
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass

from .cleaner import Cleaner
from .glue import Glue, Partitions
from .glue_tables import GlueTable, Values, at_location, location_of
from .locations import batch_folder, is_in_batch_folder, is_unique, overlap, within
from .publisher import spare
from .s3 import S3


@dataclass(frozen=True)
class Relocation:
    glue: Glue
    s3: S3
    cleaner: Cleaner

    def move_table(self, entry: GlueTable, destination: str) -> None:
        """To a folder that is emptied first."""
        if not any(overlap(place, destination) for place in self.cleaner.partition_folders(entry)):
            self.s3.delete(destination)
        is_one_folder = not entry.partition_keys
        with self.s3.copied(str(entry.location), destination) if is_one_folder else nullcontext():
            self.glue.edit(entry.address, lambda raw: raw.update(at_location(raw, destination)))
        # Another writer's new partition now goes to the destination, so this list is complete.
        partitions = self.glue.partitions(entry)
        moved = GlueTable(entry.address, at_location(entry.raw, destination))
        places = {
            values: moved.standard_folder(partition)
            for values, partition in partitions.items()
            if within(location_of(partition), str(entry.location))
        }
        self._move_partitions(entry, partitions, places)
        self.cleaner.release([str(entry.location)], entry.address)

    def gather_partitions(self, live: GlueTable) -> None:
        """Brings below the table's location those that we left beside it.

        Where readers go by the folders and not by Glue, each partition gets its standard one.
        """
        partitions, location = self.glue.partitions(live), str(live.location)
        is_read_by_folder = live.is_projected or location == self.cleaner.places.fixed
        places = {}
        for values, partition in partitions.items():
            folder = location_of(partition)
            source = folder.rsplit("/", len(values))[0]
            is_beside = not within(folder, location) and self.cleaner.places.owns(source)
            if is_read_by_folder and (is_beside or is_in_batch_folder(source)):
                places[values] = live.standard_folder(partition)
            elif is_beside and is_unique(source):
                batch = batch_folder(location, uuid.UUID(source.rpartition("/")[2]))
                places[values] = batch + folder.removeprefix(source)
        places = {v: place for v, place in places.items() if place != location_of(partitions[v])}
        left = [location_of(partitions[values]) for values in places]
        if left:
            # The record outlasts a kill, and a query that is reading the old folders keeps them.
            self.glue.edit(live.address, lambda table: spare(table, left))
            self._move_partitions(live, partitions, places)
        if is_read_by_folder:
            self.cleaner.release(left, live.address)

    def _move_partitions(
        self, entry: GlueTable, partitions: Partitions, places: Mapping[Values, str]
    ) -> None:
        moved = {values: at_location(partitions[values], place) for values, place in places.items()}
        with ExitStack() as copies:
            for values, place in places.items():
                self.s3.delete(place)
                copies.enter_context(self.s3.copied(location_of(partitions[values]), place))
            self.glue.write_partitions(entry.address, moved, partitions)
