package dev.ringfort.storage.store;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.data.TokenSet;
import dev.ringfort.core.port.Disk;
import dev.ringfort.core.port.SealedFile;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.storage.commitlog.LogPosition;
import dev.ringfort.storage.compaction.Piece;
import dev.ringfort.storage.compaction.Run;
import dev.ringfort.storage.sstable.SsTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongFunction;
import java.util.stream.Collectors;

/**
 * What a store consists of. Replacing it is the one step at which a flush, a compaction or a drop takes effect.
 *
 * @param replayFrom the log before this position is not needed
 * @param checksums of the files, by their numbers. Before format 3 there were none
 */
record Manifest(LogPosition replayFrom, List<TableRecord> tables, SortedMap<Long, Integer> checksums) {
    static final Manifest EMPTY = new Manifest(LogPosition.START, List.of(), Collections.emptySortedMap());

    private static final int VERSION = 3;

    /**
     * One table, with the parts of its {@link Sources} that outlive the process.
     *
     * @param lost the tokens of a loss that no SSTable would show again, and its cause
     */
    record TableRecord(
            TableId id, LogPosition replayFloor, long purgeHorizon, List<RunRecord> runs, TokenSet lost, String cause) {
        static TableRecord of(TableId id, Sources sources) {
            Optional<Loss> loss = sources.lossOf(Loss.NO_FILE);
            return new TableRecord(
                    id,
                    sources.replayFloor(),
                    sources.purgeHorizon(),
                    sources.runs().stream().map(RunRecord::of).toList(),
                    loss.map(Loss::tokens).orElse(TokenSet.NONE),
                    loss.map(Loss::cause).orElse(""));
        }

        void encode(Encoder out) {
            id.encode(out);
            replayFloor.encode(out);
            out.varint(purgeHorizon).list(runs, RunRecord::encode);
            lost.encode(out);
            out.text(cause);
        }

        static TableRecord decode(Decoder in) {
            return new TableRecord(
                    TableId.decode(in),
                    LogPosition.decode(in),
                    in.varint(),
                    in.list(RunRecord::decode),
                    TokenSet.decode(in),
                    in.text());
        }

        /** Format 1 has no tokens for its files, so each becomes a run, in which it can overlap no other. */
        static TableRecord decodeFormatOne(Decoder in) {
            TableId id = TableId.decode(in);
            LogPosition replayFloor = LogPosition.decode(in);
            long purgeHorizon = in.varint();
            List<RunRecord> runs = new ArrayList<>();
            for (int left = in.count(); left > 0; left--) {
                LogPosition upTo = LogPosition.decode(in);
                in.list(Decoder::varint)
                        .forEach(file ->
                                runs.add(new RunRecord(upTo, false, List.of(new PieceRecord(file, TokenRange.ALL)))));
            }
            return new TableRecord(id, replayFloor, purgeHorizon, runs, TokenSet.NONE, "");
        }
    }

    record RunRecord(LogPosition upTo, boolean repaired, List<PieceRecord> pieces) {
        static RunRecord of(Run run) {
            return new RunRecord(
                    run.upTo(),
                    run.repaired(),
                    run.pieces().stream()
                            .map(piece -> new PieceRecord(piece.file().number(), piece.tokens()))
                            .toList());
        }

        Run open(LongFunction<SsTable> files) {
            return new Run(
                    pieces.stream()
                            .flatMap(piece ->
                                    Piece.of(files.apply(piece.file())).within(TokenSet.of(piece.tokens())).stream())
                            .toList(),
                    upTo,
                    repaired);
        }

        void encode(Encoder out) {
            upTo.encode(out);
            out.bool(repaired).list(pieces, (piece, _) -> piece.tokens().encode(out.varint(piece.file())));
        }

        static RunRecord decode(Decoder in) {
            return new RunRecord(
                    LogPosition.decode(in),
                    in.bool(),
                    in.list(_ -> new PieceRecord(in.varint(), TokenRange.decode(in))));
        }
    }

    record PieceRecord(long file, TokenRange tokens) {}

    static SealedFile file(Disk disk, Path folder) {
        return new SealedFile(disk, folder.resolve("manifest"), "manifest", VERSION);
    }

    Set<Long> files() {
        return tables.stream()
                .flatMap(table -> table.runs().stream())
                .flatMap(run -> run.pieces().stream())
                .map(PieceRecord::file)
                .collect(Collectors.toSet());
    }

    void encode(Encoder out) {
        replayFrom.encode(out);
        out.list(tables, TableRecord::encode);
        out.list(checksums.entrySet(), (each, _) -> out.varint(each.getKey()).i32(each.getValue()));
    }

    static Manifest decode(Decoder in, int version) {
        LogPosition replayFrom = LogPosition.decode(in);
        List<TableRecord> tables = in.list(version == 1 ? TableRecord::decodeFormatOne : TableRecord::decode);
        SortedMap<Long, Integer> checksums = new TreeMap<>();
        for (int left = version < 3 ? 0 : in.count(); left > 0; left--) {
            checksums.put(in.varint(), in.i32());
        }
        return new Manifest(replayFrom, tables, checksums);
    }
}
