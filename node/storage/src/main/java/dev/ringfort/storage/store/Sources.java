package dev.ringfort.storage.store;

import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.merge.Merge;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.storage.commitlog.LogPosition;
import dev.ringfort.storage.compaction.Run;
import dev.ringfort.storage.fragment.Fragments;
import dev.ringfort.storage.memory.References;
import dev.ringfort.storage.sstable.Access;
import dev.ringfort.storage.sstable.SsTable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Where a table's data is at one moment.
 *
 * @param memtables newest first
 * @param runs newest first
 * @param replayFloor the table's writes up to here have left the memtables
 */
record Sources(List<Unflushed> memtables, List<Run> runs, LogPosition replayFloor) {
    static final Sources NONE = new Sources(List.of(), List.of(), LogPosition.START);

    Sources with(Unflushed newest) {
        return new Sources(Stream.concat(Stream.of(newest), memtables.stream()).toList(), runs, replayFloor);
    }

    /** The sources once the oldest memtable, which holds the writes up to a position, has become these files. */
    Sources flushed(List<SsTable> files, LogPosition upTo) {
        return new Sources(List.copyOf(memtables.subList(0, memtables.size() - 1)), runs, upTo)
                .replacing(List.of(), files, upTo);
    }

    Sources replacing(List<Run> replaced, List<SsTable> files, LogPosition upTo) {
        List<Run> next = new ArrayList<>(runs);
        next.removeAll(replaced);
        if (!files.isEmpty()) {
            next.add(new Run(List.copyOf(files), upTo));
        }
        next.sort(Comparator.comparing(Run::upTo).reversed());
        return new Sources(memtables, next, replayFloor);
    }

    /** The sources once a file has given way to others, which hold none but its tokens. */
    Sources replacing(SsTable replaced, List<SsTable> files) {
        Run run = runs.stream()
                .filter(each -> each.files().contains(replaced))
                .findAny()
                .orElseThrow();
        List<SsTable> next = run.files().stream()
                .flatMap(file -> file.equals(replaced) ? files.stream() : Stream.of(file))
                .toList();
        return replacing(List.of(run), next, run.upTo());
    }

    Stream<SsTable> files() {
        return runs.stream().flatMap(run -> run.files().stream());
    }

    Stream<References> references() {
        return Stream.concat(
                memtables.stream().map(unflushed -> unflushed.memtable().references()),
                files().map(SsTable::references));
    }

    Page read(Query query, Access access) {
        return Page.collect(
                query,
                switch (query.scope()) {
                    case Scope.Key(PartitionKey key) -> lookUp(key, query, access);
                    case Scope.Range _ -> scan(query, access);
                });
    }

    private Cursor<Partition> scan(Query query, Access access) {
        List<Cursor<Partition>> sources = new ArrayList<>();
        memtables.forEach(unflushed -> sources.add(unflushed.memtable().scan(query)));
        runs.forEach(run -> sources.add(run.scan(query, access)));
        return Merge.partitions(sources, query.direction());
    }

    private Cursor<Partition> lookUp(PartitionKey key, Query query, Access access) {
        long token = key.token().value();
        var versions = new Versions(query);
        for (Unflushed unflushed : memtables) {
            unflushed.memtable().find(token, versions::add);
        }
        for (Run run : runs) {
            SsTable file = run.fileFor(token);
            Fragments found = versions.overwrite(file) ? null : file.find(token, access);
            if (found != null) {
                versions.add(found);
            }
        }
        return versions.merged();
    }
}
