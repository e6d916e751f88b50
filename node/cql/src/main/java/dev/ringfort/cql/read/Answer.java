package dev.ringfort.cql.read;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.type.Numbers;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.layout.CurrentRow;
import dev.ringfort.cql.plan.Execution;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes a result of the rows that a scan finds. For one thread. */
sealed interface Answer {
    void add(CurrentRow row);

    /** The bytes of rows so far. */
    int size();

    /** Lets go of the last page and of spare room before the scan waits, and tells how many bytes it still holds. */
    long shrink();

    Result finish(@Nullable Bytes pagingState);

    private static long room(Execution execution) {
        return execution.context().readBudget().largestAnswer();
    }

    /** The rows as they come. */
    final class Listed implements Answer {
        /** An encoder doubles as it grows, so a large answer is kept in pieces of about this size. */
        private static final int PIECE = 512 << 10;

        private final Selection selection;
        private final Execution execution;
        private @Nullable List<Bytes> pieces;
        private int inPieces;
        private Encoder out = new Encoder(256);
        private int count;

        Listed(Selection selection, Execution execution) {
            this.selection = selection;
            this.execution = execution;
        }

        @Override
        public void add(CurrentRow row) {
            selection.write(execution, row, out, room(execution) - inPieces);
            count++;
        }

        @Override
        public int size() {
            return inPieces + out.size();
        }

        @Override
        public long shrink() {
            if (out.size() >= PIECE) {
                pieces = pieces == null ? new ArrayList<>() : pieces;
                pieces.add(out.toBytes().detached());
                inPieces += out.size();
                out = new Encoder(256);
            }
            return inPieces + 2L * out.size();
        }

        @Override
        public Result finish(@Nullable Bytes pagingState) {
            Encoder all = out;
            if (pieces != null) {
                all = new Encoder(size());
                pieces.forEach(all::raw);
                all.raw(out.toBytes());
            }
            return new Result.Rows(selection.metadata(), count, all.toBytes(), pagingState);
        }
    }

    /** The first rows of several partitions together, in clustering order. */
    final class Sorted implements Answer {
        private record Placed(Clustering place, int start, int end) {}

        private final Selection selection;
        private final Execution execution;
        private final Direction direction;
        private final int limit;
        private final Encoder unsorted = new Encoder(256);
        private final List<Placed> rows = new ArrayList<>();

        Sorted(Selection selection, Execution execution, Direction direction, int limit) {
            this.selection = selection;
            this.execution = execution;
            this.direction = direction;
            this.limit = limit;
        }

        @Override
        public void add(CurrentRow row) {
            // The place counts towards the bound on the answer's size, since it is held as long.
            Bytes place =
                    Objects.requireNonNullElse(row.place(), Clustering.START).bytes();
            Selection.append(place, unsorted, room(execution));
            int start = unsorted.size();
            selection.write(execution, row, unsorted, room(execution));
            rows.add(new Placed(new Clustering(place.detached()), start, unsorted.size()));
        }

        @Override
        public int size() {
            return unsorted.size();
        }

        @Override
        public long shrink() {
            return 2L * unsorted.size();
        }

        @Override
        public Result finish(@Nullable Bytes pagingState) {
            rows.sort((a, b) -> direction.compare(a.place(), b.place()));
            List<Placed> first = rows.subList(0, Math.min(limit, rows.size()));
            var out = new Encoder();
            first.forEach(row -> out.raw(unsorted.toBytes().slice(row.start(), row.end())));
            return new Result.Rows(selection.metadata(), first.size(), out.toBytes(), pagingState);
        }
    }

    /** One row with the number of rows; any other selector shows the first of them. */
    final class Counted implements Answer {
        private final Selection selection;
        private final Execution execution;
        private final @Nullable Bytes[] firstRow;
        private long count;
        private long held;

        Counted(Selection selection, Execution execution) {
            this.selection = selection;
            this.execution = execution;
            this.firstRow = new Bytes[selection.expressions().size()];
        }

        @Override
        public void add(CurrentRow row) {
            for (int i = 0; count == 0 && i < firstRow.length; i++) {
                Bytes value = selection.value(i, execution, row);
                firstRow[i] = value == null ? null : value.detached();
                held += value == null ? 0 : value.length();
            }
            count++;
        }

        @Override
        public int size() {
            return 0;
        }

        @Override
        public long shrink() {
            return held;
        }

        @Override
        public Result finish(@Nullable Bytes pagingState) {
            var out = new Encoder();
            for (int i = 0; i < firstRow.length; i++) {
                Selection.append(
                        selection.expressions().get(i) == null ? Numbers.ofLong(count) : firstRow[i],
                        out,
                        room(execution));
            }
            return new Result.Rows(selection.metadata(), 1, out.toBytes(), pagingState);
        }
    }
}
