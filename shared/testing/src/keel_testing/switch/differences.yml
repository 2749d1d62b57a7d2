# Every way in which we differ from an adapter that we replace. The fields are those of Difference,
# in differences.py. After a change, run `python -m keel_testing.switch.migrating`.
#
# A pattern matches a line of the form `ROUTE SUBJECT ASPECT: OLD -> OURS`. `*` stands for any text,
# and `<a|b>` for either word. A fault never belongs here: mend it.

# Incremental models

- now: A `unique_key` with no strategy replaces rows
  when: [no strategy with key]
  why: appending stored each key again on every run
  old_result: "`incremental_strategy='append'`"
  test: test_keys_match_exactly_and_null_matches_null
  engines: [oceanbase, trino, athena]
  seen:
    oceanbase trino athena/hive:
      - "* key_and_no_strategy rows: 8 -> 5"
      - "* key_and_no_strategy values of *"

- now: A NULL key matches a NULL key
  when: [unique_key]
  why: its row was stored again on every run
  old_result: "`incremental_strategy='append'`"
  test: test_keys_match_exactly_and_null_matches_null
  engines: [oceanbase, trino, athena]
  seen:
    oceanbase trino/iceberg trino/delta athena/iceberg:
      - "* null_keys rows: 3 -> 2"
      - "* null_keys values of *"

- now: A value that its column would round or cut widens the column, with a line in the log, or fails the model
  when: [incremental, snapshot]
  why: it was stored changed
  old_result: cast it in the model
  test: test_a_widening_is_announced_with_its_views_and_can_be_turned_off
  seen:
    all:
      - "* finer_values values of price: 1.25, 1.26 -> 1.25, 1.255"
      - "* finer_values type of price: decimal(10,*2) -> decimal(18,*3)"

- now: A merge or a snapshot fails on a key that its query gives twice
  when: [merge with key, snapshot]
  why: either row could win, or both became current
  old_result: deduplicate the query
  test: test_merge_refuses_duplicate_keys

- now: A microbatch with no `unique_key` fails on rows outside its window, and one with a key also replaces by key
  when: [microbatch]
  why: every batch stored such rows again
  old_result: give the input an `event_time`
  test: test_rows_outside_the_window_fail_a_batch_with_no_key
  engines: [trino, athena, doris]

- now: A microbatch or `--sample` reads a time with no zone as UTC, in any session
  when: [microbatch]
  why: it was read in the session's zone, so rows at the edges were skipped
  old_result: use a column with a zone
  test: test_a_time_with_no_zone_is_taken_for_utc_in_any_session
  engines: [trino]
  seen:
    trino/iceberg trino/delta:
      - "* microbatched rows: 3 -> 4"
      - "* microbatched values of *"

# Snapshots

- now: A `check` snapshot whose `updated_at` is NULL or does not rise takes the time of the run, or fails if that column is no time
  when: [check]
  why: versions overlapped, or several stayed current
  test: test_a_checked_change_with_no_later_time_takes_the_time_of_the_run

- now: The times of a `check` snapshot have microseconds, also in a table that is continued
  when: [check]
  why: two runs in one second gave two versions the same start
  old_result: override `snapshot_get_time`
  engines: [oceanbase, doris]
  seen:
    all:
      - "* <checked|recased> type of <dbt_updated_at|dbt_valid_from|dbt_valid_to>: datetime -> datetime(6)"

# Seeds

- now: Codes such as `00501`, `+14155550123` and `12E3`, and columns that mix units, stay text in a seed
  when: [seed]
  why: the code or the unit was lost
  old_result: "`column_types`"
  seen:
    all:
      - "fresh codes values of zip: 501, 10001 -> '00501', '10001'"
      - "fresh codes type of zip: * -> <text|varchar|string>"

- now: A seed's fractions that have more digits than a `double` keeps are an exact decimal
  when: [seed]
  why: digits were lost
  old_result: round the cells
  seen:
    all:
      - "fresh codes values of precise: * -> 0.12345678901234567891, 2.5"
      - "fresh codes type of precise: * -> decimal(21,*20)"

- now: A seed's `2024-01-01 10:00:00.123` is a timestamp
  when: [seed]
  why: a fraction of a second made the whole column text, though nothing was lost
  old_result: "`column_types`"
  seen:
    all:
      - "fresh codes values of fine_moment: '2024-01-01 10:00:00.123', * -> 2024-01-01 10:00:00.123000, *"
      - "fresh codes type of fine_moment: <text|varchar|string> -> <timestamp|datetime>*"

- now: In a seed, `Null` stays text, though `null` and `NULL` do not
  when: [seed]
  why: a surname was lost
  old_result: an empty cell
  test: test_stays_text_without_a_warning

- now: A seed's time with an offset is stored as UTC in a column with no zone
  when: [seed]
  why: the offset was dropped
  old_result: remove the offsets
  test: test_numbers_and_instants_are_exact

- now: A cell that its declared type would round or cut fails the seed
  when: [column_types]
  why: it was stored changed
  old_result: round the cell
  test: test_a_value_is_never_cut_or_rounded_to_fit

- now: A seed's blank lines and title lines are skipped and logged, spaces around its names are trimmed, and semicolons or tabs are found to be its delimiter
  why: they became rows of NULLs, odd names or a single column
  old_result: "write the separators, or set `delimiter`; see [seeds](seeds.md)"
  test: test_a_file_as_people_save_it_equals_the_clean_one

- now: An unnamed column, a repeated header or an unclosed quote fails a seed
  why: it became data, or swallowed rows
  old_result: mend the file
  test: test_a_bad_file_is_explained_and_the_old_rows_stay

- now: Reloading a seed makes a new table
  when: [seed]
  why: a failed load emptied the old one
  old_result: declare indexes in the config or a post-hook
  test: test_changed_columns_need_no_full_refresh

# Projects and macros

- now: A unit test's fixtures and expected values are not rounded or cut to their columns' types
  why: the cast could make a wrong test pass
  old_result: write the rounded value
  test: test_a_unit_test_never_passes_because_of_a_cast

- now: A wrong config value is an error
  why: a default took its place without a word
  old_result: correct it
  test: test_a_wrong_config_value_fails_before_any_sql

- now: An override of a step that our materializations do [in another way](overrides.md) gets a warning, and is not called
  why: those steps lose rows when they fail
  old_result: a materialization of your own
  test: test_each_override_is_called_or_named_once

- now: "`Column.literal()` gives a `cast`"
  why: its `::` is a syntax error on the engine
  seen:
    all:
      - "switched Column *.literal(null): null::* -> *null*"

- now: "`Relation.can_be_renamed` and `can_be_replaced` are true wherever the engine can do it"
  why: dbt's own replacement otherwise drops the relation before it builds the new one
  seen:
    oceanbase trino doris:
      - "switched Relation typed.renameable_relations: *"
    trino doris:
      - "switched Relation typed.can_be_renamed: False -> True"
    trino athena doris:
      - "switched Relation typed.replaceable_relations: [] -> [view]"

- now: "`load_result('main')` has the number of rows of a new table"
  why: it was -1
  engines: [oceanbase, doris]
  seen:
    all:
      - "fresh hooked rows affected: -1 -> 4"

- now: "`dbt.concat` joins text, `dbt.escape_single_quotes` escapes backslashes, and `dbt.safe_cast` of a bad value is NULL"
  when: [concat, escape_single_quotes, safe_cast]
  why: "`||` is OR, so all surrogate keys were alike; a backslash was lost; a bad value could be 0"
  old_result: the engine's own SQL
  engines: [oceanbase, doris]
  test: test_text

# OceanBase

- now: Keys, and the columns that a snapshot checks, tell `a` from `A` and see trailing spaces
  when: [unique_key]
  why: the collation let `AB` delete the row of `ab`, and hid changes from history
  old_result: key on `lower(code)`
  engines: [oceanbase]
  seen:
    all:
      - "* <cased_keys|recased> rows: 1 -> 2"
      - "* <cased_keys|recased> values of *"

- now: A snapshot's new versions have distinct ids, and a change closes only its own key's version
  when: [snapshot]
  why: every row had one `dbt_scd_id`, so a change closed all current versions
  engines: [oceanbase]
  test: test_equal_scd_ids
  seen:
    all:
      - "* timed values of dbt_scd_id: 'c4ca4238a0b923820dcc509a6f75849b', *"
      - "* <checked_at|invalidated|open_ended|overridden_clock> values of dbt_scd_id: 'c4ca4238a0b923820dcc509a6f75849b', *"
      - "* <timed|checked_at> values of dbt_valid_to: * -> None, 2024-01-02 04:00:00, None, None, None, 2024-01-02 13:00:00, None"
      - "* checked values of dbt_valid_to: * -> None, now+8h, None, None, None, now+8h, None"
      - "* invalidated values of dbt_valid_to: * -> None, 2024-01-02 04:00:00, None, now+8h, None, 2024-01-02 13:00:00, None"
      - "* open_ended values of dbt_valid_to: * -> 9999-*, 2024-01-02 04:00:00, 9999-*, 2024-01-02 13:00:00, 9999-12-31 00:00:00"

- now: A seed's whole numbers are `int` or `bigint`, and its fractions `double`. `/` of integers gives four decimals
  when: [seed]
  why: every number was a `float`, in which 1234567 reads 1234570
  old_result: "`column_types`"
  engines: [oceanbase]
  seen:
    all:
      - "fresh rates type of <id|units>: float -> int(11)"
      - "fresh rates type of rate: float -> double"
      - "fresh codes type of <id|share>: float -> int(11)"
      - "fresh arithmetic type of <id|half|total|printed>: *"
      - "fresh arithmetic values of inverse: 1.1111111405455043, * -> 1.1111111111111112, 0.006613756613756614, None"
      - "fresh arithmetic values of mean: 76.04999846220016, * -> 76.05, 76.05, 76.05"
      - "fresh arithmetic values of product: 6.299999833106995, * -> 6.3, -453.59999999999997, None"
      - "fresh arithmetic values of shifted: 0.9999999761581421, * -> 1, 151.29999999999998, None"

- now: Each run refreshes a materialized view, and applies an edited query or option
  when: [materialized_view]
  why: it went stale, and the edit was ignored
  old_result: "`refresh_mode: never refresh`, `on_configuration_change: continue`"
  engines: [oceanbase]
  seen:
    all:
      - "* as_materialized_view values of id: 1, 2, 3, 4 -> 1, 2, 4, 5"
      - "* as_materialized_view values of amount: 1.5, 2.25, 3, None -> 1.5, 9.75, 4, 5"

- now: A `unique_key` with `||` is refused, unless `sql_mode` has `PIPES_AS_CONCAT`
  why: as OR, it deleted unrelated rows
  old_result: list the key's columns
  engines: [oceanbase]
  test: test_a_key_joined_with_pipes_is_refused_unless_they_join_text

- now: A strategy that deletes is refused under a cascading foreign key
  why: it deleted the child's rows
  old_result: "`merge`"
  engines: [oceanbase]
  test: test_replacing_rows_never_cascades_into_a_child

- now: The session is strict even if the server is not
  why: values were cut with only a warning
  old_result: "`session_variables`"
  engines: [oceanbase]
  test: test_a_lax_server_still_gets_a_strict_session

- now: A line that starts with `--` is a comment, and `now(6)` and `1e0` keep their fraction in a table or view
  why: "`--- revenue` negated the next column, and the server dropped the digits"
  engines: [oceanbase]
  test: test_comments_clocks_and_doubles_mean_in_a_relation_what_they_say

- now: "`adapter.rename_relation` fails if the new name is taken"
  why: it dropped that table first
  old_result: drop it yourself
  engines: [oceanbase]
  test: test_a_rename_never_drops_the_table_that_has_the_name

- now: A table's column of only `cast(null as char)` is `longtext`
  why: it was `varchar(0)`, which takes no text
  engines: [oceanbase]
  test: test_a_column_of_null_text_takes_text_and_translated_types_can_be_cast_to

- now: "`ssl_ca` also checks the host's name, and without any `ssl` field there is no TLS"
  why: TLS that verifies nothing protects nobody
  old_result: "`ssl_verify_hostname: false`"
  engines: [oceanbase]
  test: test_tls_is_used_and_verified

- now: An index of a materialized view, or one whose old name would be too long, gets a name that starts with `keel_idx_`
  when: [indexes]
  why: the name is how an edited index is noticed, and a long one failed
  old_result: give the index a `name`
  engines: [oceanbase]
  test: test_indexes_keep_the_old_adapters_names_and_macros

- now: "`dbt.position`, `dbt.split_part` and the generic tests tell `a` from `A`"
  when: [position, split_part]
  why: the collation matched other text, and `unique` would fail a table whose keys are distinct
  old_result: apply them to `lower(x)`
  engines: [oceanbase]
  test: test_generic_tests_tell_letter_case_apart
  seen:
    all:
      - "fresh text_macros values of position__other_case: 3 -> 0"

- now: dbt_expectations' regular expressions keep their backslashes, and tell `a` from `A`
  why: "`\\d` was read as `d`, and `[A-Z]` matched lower case, so tests passed or failed wrongly"
  old_result: "`flags: i`"
  engines: [oceanbase]
  test: test_macros_of_dbt_expectations

- now: dbt_expectations' regular expressions can match empty text
  why: "`^$` matched nothing, so tests passed or failed wrongly"
  old_result: "`+` in place of `*`"
  engines: [oceanbase, trino]
  test: test_macros_of_dbt_expectations

- now: audit_helper's comparisons, and dbt_expectations' groups, sets and tests of uniqueness, tell `a` from `A`
  why: the collation hid differences, and merged groups
  old_result: apply them to `lower(x)`
  engines: [oceanbase]
  test: test_macros_of_audit_helper

- now: audit_helper's `percent_of_total` has two decimals
  why: two thirds were given as 66.7
  engines: [trino]
  test: test_percentages_have_two_decimals_and_each_package_keeps_its_types

- now: "`Column.data_type` is the whole type, and says `varchar` for `character varying`"
  why: a column made from it lost its fraction or its sign
  old_result: "`dtype`"
  engines: [oceanbase]
  seen:
    all:
      - "switched Column <big|moment|flag|bytes>.<data_type|expanded_data_type>: * -> <bigint unsigned|datetime(6)|tinyint(1)|varbinary(2)>"
      - "switched Column *: *character varying(*) -> *<varchar(9)|varchar(300)|longtext>"

- now: The `dbt.type_*` macros and `Column.translate_type` give words that `cast` takes
  why: the old ones were a syntax error there
  old_result: in DDL, write the type itself
  engines: [oceanbase]
  seen:
    all:
      - "switched Column TYPE_LABELS: *"
      - "switched Column translate_type(string): TEXT -> char"
      - "switched Column translate_type(boolean): boolean -> signed *"

- now: A `ref` that `--empty` or `--sample` filters has no alias of its own
  why: a model's own alias after it was a syntax error
  engines: [oceanbase]
  seen:
    all:
      - "switched Relation typed.require_alias: True -> False"

- now: "These are undefined:"
  why: they are steps of dbt-oceanbase's own materializations
  engines: [oceanbase]
  undefined: [adapter.compare_indexes, get_create_or_replace_view_as]

# Trino

- now: HTTPS verifies the server
  why: TLS that verifies nothing protects nobody
  old_result: "`cert: <file of authorities>`, or `cert: false`"
  engines: [trino]
  test: test_the_server_is_verified_unless_the_profile_says_not_to

- now: "An unknown `method`, or a password without `method: ldap`, is an error"
  why: it connected with no login
  old_result: correct the profile
  engines: [trino]
  test: test_a_bad_profile_gives_one_clear_message

- now: "Iceberg tables are replaced in place, and `on_table_exists: drop` builds before it drops"
  when: [on_table_exists]
  why: readers found no table between two renames, and a failed model cost the table
  old_result: "`on_table_exists: rename`"
  engines: [trino]
  test: test_no_way_of_replacing_loses_the_old_rows

- now: An edited materialized view follows `on_configuration_change`
  when: [materialized_view]
  why: the edit was ignored, so the view gave the old query's rows
  old_result: "`on_configuration_change: continue`"
  engines: [trino]
  test: test_an_edited_query_follows_on_configuration_change

- now: "`sql_header` and hooks with `transaction: false` run"
  when: [sql_header]
  why: they were skipped without a word
  old_result: remove them
  engines: [trino]
  test: test_hooks_run_whole_and_in_order_and_their_errors_count

- now: A snapshot that records deletions keeps `updated_at` as it is, in any session
  when: [hard_deletes, invalidate_hard_deletes]
  why: outside UTC its new versions were shifted, and could end before they began
  engines: [trino]
  seen:
    trino/iceberg:
      - "* <invalidated|deletions_recorded> values of <dbt_updated_at|dbt_valid_from|dbt_valid_to>: *2024-01-01 19:00:00* -> *2024-01-02 04:00:00*"

- now: "`''` in a Hive or Delta partition column, a line break or `\\N` in `TEXTFILE`, and the last second of 1969 in ORC are refused"
  why: they were stored changed
  old_result: "`nullif(x, '')`, or another file format"
  engines: [trino, athena]
  test: test_just_the_values_that_the_server_would_change_are_refused

- now: "`dbt.datediff` counts weeks backwards as it does forwards, is one term in a larger expression, and keeps all digits of a text literal"
  when: [datediff]
  why: 8 January to 1 January was -2 weeks, and `* 2` doubled only part of it
  engines: [trino]
  test: test_the_answers_of_dbt_trino_in_a_session_outside_utc

- now: "`dbt.datediff` counts weeks backwards as it does forwards, is one term in a larger expression, and keeps all digits of a text literal"
  when: [datediff]
  why: 8 January to 1 January was -2 weeks, and `* 2` doubled only part of it
  engines: [athena]
  test: test_the_answers_of_dbt_athena

- now: "`dbt.array_construct([])` is an empty array, and `dbt.split_part` counts from the end with any delimiter"
  when: [array_construct, split_part]
  why: the array was NULL, which lost what was appended, and a longer delimiter gave the wrong part
  old_result: write `null`
  engines: [trino]
  test: test_an_empty_array_takes_an_element

- now: "`Column.data_type` of a `char(3)` is `char(3)`"
  why: it said `varchar(3)`, so a column made from it compared trailing spaces differently
  old_result: "`column.string_type(column.char_size)`"
  engines: [trino]
  seen:
    trino/hive:
      - "switched Column padded.<data_type|expanded_data_type>: varchar(3) -> char(3)"

- now: Descriptions are not pushed to Starburst's catalog API, and its fields get a warning
  why: not built
  engines: [trino]
  test: test_starburst_fields_get_one_warning

- now: "These are undefined:"
  why: they are steps of dbt-trino's own materializations
  engines: [trino]
  undefined: [adapter.persist_starburst_docs, adapter.sync_row_columns, create_bindings, is_galaxy_functions_schema]

# Athena

- now: An overwritten partition lies in `<location>/keel-<uuid>/`, unless the table has partition projection
  why: the old one was deleted first, so a failure lost it
  old_result: "`external_location`, or `s3_data_naming: schema_table`"
  engines: [athena]
  test: test_a_batch_that_is_refused_leaves_its_partitions

- now: A Hive table keeps the files of its previous build until the next
  why: deleting them failed or emptied running queries
  old_result: a fixed location
  engines: [athena]
  test: test_each_naming_keeps_at_most_the_files_of_the_build_before

- now: Files that the config does not name are never deleted
  why: a model named like an external table erased its data
  old_result: "`adapter.clean_up_table` in a hook"
  engines: [athena]
  test: test_files_that_the_config_does_not_name_survive

- now: Two tables may not share a fixed location
  when: [external_location]
  why: each build erased the other
  engines: [athena]
  test: test_models_may_not_share_a_fixed_location

- now: A write that loses a commit race fails, unless a repeat is harmless
  why: a repeat can write its rows twice
  old_result: "`dbt retry`"
  engines: [athena]
  test: test_a_conflict_is_retried_only_if_a_repeat_is_harmless

- now: A Hive `microbatch` keeps a partition's rows that are outside its window
  when: [microbatch]
  why: a partition wider than a batch lost the other batches
  old_result: "`insert_overwrite`"
  engines: [athena]
  test: test_hive_microbatch_replaces_its_window_in_the_partitions_of_the_batch

- now: A stated `insert_overwrite` replaces the partitions of a table that has some, also if the config lists none
  when: [insert_overwrite]
  why: it appended duplicates
  old_result: "`append`"
  engines: [athena]
  test: test_without_a_strategy_only_configured_partitions_are_overwritten

- now: The merge rules `sum`, `append` and `append_distinct` skip a NULL side
  when: [merge_update_columns_rules, merge_update_columns_default_rule]
  why: one NULL wiped the total, and all later batches with it
  old_result: "a rule in SQL, such as `_new_ + _old_`"
  engines: [athena]
  test: test_column_rules

- now: An override of `athena__create_table_as` is called once for each node, and its `delete_from_s3` waits until the new table is published
  why: it erased the live table first
  engines: [athena]
  test: test_its_place_format_and_query_are_used_and_a_failure_costs_nothing

- now: A seed's `01/02/2024 10:00:00` in a declared timestamp needs `date_order`, unless other cells settle it
  why: it was always read day first, and other cells became NULL
  old_result: "`date_order: dmy`"
  engines: [athena]
  test: test_options_and_other_columns_settle_what_is_ambiguous

- now: A Hive snapshot keeps the order of its columns
  when: [snapshot]
  why: its second run moved `dbt_scd_id` to the end, so readers by position got other values
  engines: [athena]
  seen:
    athena/hive:
      - "* <timed|checked|checked_at|invalidated|deletions_recorded|recased|overridden_clock> columns: *, dbt_valid_to, dbt_scd_id* -> *, dbt_scd_id, dbt_updated_at, *"

- now: A table from `create_table_as(true, …)` is dropped when its node ends
  why: it was left behind
  old_result: pass `false`
  engines: [athena]
  test: test_a_custom_materialization

- now: Arrays, maps and rows in `run_query` are Athena's text, and a decimal is a number
  why: the old parser split `'a, b'` in two, and made NULL `'null'`
  old_result: cast them to JSON, or to `varchar`
  engines: [athena]
  test: test_results_keep_their_types_their_text_and_every_page

- now: A Column that a macro makes with the type `int` is an integer
  why: "`is_integer()` knew only `integer`"
  engines: [athena]
  seen:
    all:
      - "switched Column created.<is_integer|is_number>(): False -> True"

- now: "These are undefined:"
  why: "`dbt debug` prints the fields of `target`, and these hold secrets"
  old_result: "`env_var`"
  engines: [athena]
  undefined: [target.assume_role_external_id, target.seed_s3_upload_args]

- now: "These are undefined:"
  why: they are steps of dbt-athena's own materializations
  engines: [athena]
  undefined:
    - adapter.murmur3_hash
    - adapter.upload_seed_to_s3
    - alter_relation_rename_column
    - alter_relation_replace_columns
    - batch_iceberg_merge
    - batch_incremental_insert
    - create_csv_table_insert
    - create_csv_table_upload
    - delete_overlapping_partitions
    - drop_relation_s3_tables
    - drop_relation_sql
    - get_update_statement
    - hive_create_new_snapshot_table
    - hive_snapshot_merge_sql
    - iceberg_merge
    - iceberg_snapshot_merge_sql
    - incremental_insert
    - process_bucket_column
    - remove_partitions_from_columns
    - try_cast_timestamp
    - validate_get_incremental_strategy

# Doris

- now: A seed's fractions are always `double`, and its whole numbers `bigint`
  when: [seed]
  why: a column was `bigint` unless it had an empty cell, so 0.9 lost its fraction
  old_result: "`column_types`"
  engines: [doris]
  seen:
    all:
      - "fresh rates type of units: double -> bigint"
      - "fresh arithmetic type of total: double -> bigint"

- now: "`insert_overwrite` with no key replaces only the partitions that its batch touches, and is refused on a table with none"
  when: [insert_overwrite without key]
  why: dbt-for-apache-doris emptied the whole table and dbt-doris appended, so either guess loses or doubles rows
  old_result: "`truncate+insert`, or `append`"
  engines: [doris]
  test: test_never_wipes_an_unpartitioned_table

- now: In an external catalog, `merge`, snapshots and an overwrite by dictionary rebuild the table, so its Iceberg history goes
  why: writing in place there is not built
  engines: [doris]
  test: test_models_are_found_again_and_replaced_without_a_swap

- now: A column with a value of more than 65,533 bytes is `string`, as is a `varchar` that an increment outgrows
  why: the value was cut
  old_result: cut it in the model
  engines: [doris]
  test: test_text_is_never_cut

- now: With no `distributed_by`, a table without a key is distributed at random
  why: hashing the first column fails on some types, and skews on others
  old_result: "`distributed_by`"
  engines: [doris]
  test: test_keys_that_join_to_the_same_text_get_distinct_version_ids

- now: "`insert_overwrite` with `unique_key` still upserts, but fails on a key that a batch has twice"
  when: [insert_overwrite with key]
  why: either row could win
  old_result: deduplicate the query
  engines: [doris]
  test: test_insert_overwrite_with_a_key_is_an_upsert

- now: With no strategy, a batch's rows that share a key are all kept, in what becomes a duplicate table
  when: [no strategy with key]
  why: dbt-doris lost one of them, and dbt-for-apache-doris fails
  old_result: deduplicate the query
  engines: [doris]
  test: test_with_no_strategy_a_table_is_unique_until_rows_share_a_key

- now: In an external catalog, `microbatch` is refused
  why: not built
  old_result: "`insert_overwrite`"
  engines: [doris]
  test: test_microbatch_is_refused_before_any_write

- now: "A run refreshes a materialized view with `refresh_trigger: commit`"
  when: [refresh_trigger]
  why: a swap of its base table is no commit, so it could stay stale
  engines: [doris]
  test: test_a_view_that_refreshes_on_commit_follows_a_rebuilt_table

- now: "`dbt_scd_id` has no random part, and differs for a key with NULL, `|` or `~`"
  when: [snapshot]
  why: two keys could share an id
  engines: [doris]
  test: test_keys_that_join_to_the_same_text_get_distinct_version_ids

- now: "`dbt.split_part('abc', ',', 1)` is `abc`"
  when: [split_part]
  why: the text was lost as NULL
  old_result: Doris's own `split_part`
  engines: [doris]
  test: test_edges_in_a_session_outside_utc

- now: Text in a nested type is `string`, except in a plain table on a release that would refuse to cut it. So is text in a table that a project's own materialization or `create_table_as` makes
  why: a `varchar` there cuts a value unnoticed
  engines: [doris]
  seen:
    all:
      - "fresh <own_materialization|own_strategy|overridden_table|overridden_clock> type of *: varchar(*) -> text"
      - "* nested type of lists: array<array<varchar(65533)>> -> array<array<text>>"

- now: "`is_string()`, `is_integer()` and `is_numeric()` of a Column know all of Doris's types, and `data_type` says `boolean`"
  why: they were false, so `union_relations` cut a `string` to a `varchar`
  old_result: "`dtype`"
  engines: [doris]
  seen:
    all:
      - "switched Column <big|created|id>.<is_integer|is_number>(): False -> True"
      - "switched Column price.<is_numeric()|is_number()|numeric_precision|numeric_scale>: <False|None> -> *"
      - "switched Column long_text.<is_string|string_size>(): <False|fails> -> *"
      - "switched Column flag.<data_type|expanded_data_type>: tinyint(1) -> boolean"

- now: "`Column.translate_type` and the `dbt.type_*` macros give Doris's names for `timestamp` and `numeric`"
  why: Doris has no such types
  engines: [doris]
  seen:
    all:
      - "switched Column TYPE_LABELS: *"
      - "switched Column translate_type(timestamp): timestamp -> datetime(6)"

- now: With no catalog in the profile, `target.database` and a relation's `database` are `internal`, not None. Any other `database` than the schema is a catalog
  why: it is the catalog that they are in, and no value changes. dbt-doris put `database` in the schema's place
  old_result: in a dbt-doris project, move it to `schema`
  engines: [doris]
  seen:
    all:
      - "switched <target|Relation> *database: None -> internal"
      - "switched Relation typed.path: {'database': None, * -> {'database': 'internal', *"

- now: "These are undefined:"
  why: they are steps of dbt-for-apache-doris's own materializations, as are its many `doris__` helpers
  engines: [doris]
  undefined:
    - adapter.get_catalog_type
    - adapter.get_iceberg_partition_clause
    - adapter.get_latest_schema_change_job_id
    - adapter.get_relation_grants
    - adapter.materialized_view_adapter_response
    - adapter.validate_materialized_view_version
    - adapter.wait_for_schema_change
    - columns_and_constraints
    - dbt_doris_validate_get_incremental_strategy

# Differences that lose nothing either way

- now: A partition column of a Hive table is `string`, never `varchar(n)`
  when: [partitioned_by]
  why: Glue cannot filter partitions on a `varchar(n)`. No value differs
  test: test_hive_text_keeps_its_length_except_in_a_partition_and_until_it_is_outgrown
  engines: [athena]

- now: Under `sync_all_columns`, a Hive table's `varchar(n)` stays so when other columns change
  why: it became `string`. No value differs
  old_result: cast it to `varchar`
  engines: [athena]
  seen:
    athena/hive:
      - "* columns_synced type of name: string -> varchar(20)"

- now: "`dbt docs generate` spells types as queries do, such as `varchar` and `integer`, and calls a table `BASE TABLE`"
  why: Glue's spellings are not built. No stored value differs
  test: test_hive_text_keeps_its_length_except_in_a_partition_and_until_it_is_outgrown
  engines: [athena]

- now: The times in `sources.json` are in UTC
  why: local times were labelled as UTC. A source's age and status are as before
  test: test_freshness_and_snapshots_are_right_in_the_servers_zone
  engines: [oceanbase]

- now: "For a dbt-doris project, `dbt.current_timestamp()` is in UTC"
  why: the two old adapters disagree, and this is dbt-for-apache-doris's answer
  old_result: "`now()`"
  test: test_edges_in_a_session_outside_utc
  engines: [doris]

- now: Full-width digits in a seed are text
  why: reading them as numbers is not built
  old_result: ASCII digits
  test: test_full_width_digits_are_text

- now: A Python model on Spark is stored in a scratch table, and then built by a query
  why: it can be audited, and a failure leaves its table as it was. Its columns' names are in lower case, and its table is Hive or Iceberg
  test: test_a_model_gives_the_table_that_it_gives_under_dbt_athena
  engines: [athena]

- now: Each Python model on Spark has a session of its own, which ends with it
  why: an idle session is charged for, and kept one model's settings for the next
  test: test_ctrl_c_stops_the_calculation_and_ends_the_session
  engines: [athena]

- now: A table in S3 Tables is built aside and renamed, which needs `s3tables:RenameTable`
  why: it was dropped first, so a failed build lost it
  test: test_without_the_right_to_rename_the_table_stays
  engines: [athena]
