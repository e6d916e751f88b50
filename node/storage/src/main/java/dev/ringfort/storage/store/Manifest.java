package dev.ringfort.storage.store;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.port.Disk;
import dev.ringfort.core.port.SealedFile;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.storage.commitlog.LogPosition;
import dev.ringfort.storage.compaction.Run;
import dev.ringfort.storage.sstable.SsTable;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a store consists of. Replacing it is the one step at which a flush, a compaction or a drop takes effect.
 *
 * @param replayFrom the log before this position is not needed
 */
record Manifest(LogPosition replayFrom, List<TableRecord> tables) {
    static final Manifest EMPTY = new Manifest(LogPosition.START, List.of());

    /**
     * One table that has been flushed.
     *
     * @param replayFloor the table's writes up to here are in its runs, or were dropped, and must not be replayed
     * @param purgeHorizon tombstones from before this second since 1970 may have been purged; zero if none has
     */
    record TableRecord(TableId id, LogPosition replayFloor, long purgeHorizon, List<RunRecord> runs) {
        void encode(Encoder out) {
            id.encode(out);
            replayFloor.encode(out);
            out.varint(purgeHorizon).list(runs, RunRecord::encode);
        }

        static TableRecord decode(Decoder in) {
            return new TableRecord(TableId.decode(in), LogPosition.decode(in), in.varint(), in.list(RunRecord::decode));
        }
    }

    record RunRecord(LogPosition upTo, List<Long> files) {
        static RunRecord of(Run run) {
            return new RunRecord(
                    run.upTo(), run.files().stream().map(SsTable::number).toList());
        }

        void encode(Encoder out) {
            upTo.encode(out);
            out.list(files, (number, _) -> out.varint(number));
        }

        static RunRecord decode(Decoder in) {
            return new RunRecord(LogPosition.decode(in), in.list(Decoder::varint));
        }
    }

    static SealedFile file(Disk disk, Path folder) {
        return new SealedFile(disk, folder.resolve("manifest"), "manifest", 1);
    }

    Set<Long> files() {
        return tables.stream()
                .flatMap(table -> table.runs().stream())
                .flatMap(run -> run.files().stream())
                .collect(Collectors.toSet());
    }

    void encode(Encoder out) {
        replayFrom.encode(out);
        out.list(tables, TableRecord::encode);
    }

    static Manifest decode(Decoder in) {
        return new Manifest(LogPosition.decode(in), in.list(TableRecord::decode));
    }
}
