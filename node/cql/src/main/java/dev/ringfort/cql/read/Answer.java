package dev.ringfort.cql.read;

import static java.util.Objects.requireNonNull;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.layout.CurrentRow;
import dev.ringfort.cql.layout.Layout;
import dev.ringfort.cql.plan.Execution;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes a result of the rows that a scan finds. For one thread. */
sealed interface Answer {
    void add(Execution execution, CurrentRow row);

    /** Says that rows from a page of this size follow. */
    default void expect(int pageBytes) {}

    /** The bytes of rows so far. */
    int size();

    /** Lets go of spare room before the scan waits, and tells how many bytes it still holds. */
    long shrink();

    Result finish(@Nullable Bytes pagingState);

    /** The rows as they come. */
    final class Listed implements Answer {
        /** An encoder doubles as it grows, so a large answer is kept in pieces of about this size. */
        private static final int PIECE = 512 << 10;

        private static final int LARGEST_GUESS = 4 << 10;

        private final Selection selection;
        private @Nullable List<Bytes> pieces;
        private int inPieces;
        private Encoder out = new Encoder(0);
        private int count;

        Listed(Selection selection) {
            this.selection = selection;
        }

        @Override
        public void expect(int pageBytes) {
            out.reserve(Math.min(pageBytes, LARGEST_GUESS));
        }

        @Override
        public void add(Execution execution, CurrentRow row) {
            selection.write(execution, row, out, inPieces);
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

    /**
     * The first rows of several partitions together, by the columns of ORDER BY. Rows that tie stay in the order they
     * came in. It holds at most twice as many as it returns.
     */
    final class Sorted implements Answer {
        /** Roughly what a row takes on the heap beside its bytes. */
        private static final int OVERHEAD = 112;

        private record Placed(Clustering place, Bytes values) {
            int size() {
                return OVERHEAD + place.bytes().length() + values.length();
            }
        }

        private final SelectPlan plan;
        private final int limit;
        private final List<Placed> rows = new ArrayList<>();
        private int size;

        Sorted(SelectPlan plan, int limit) {
            this.plan = plan;
            this.limit = limit;
        }

        @Override
        public void add(Execution execution, CurrentRow row) {
            var out = new Encoder();
            plan.selection().write(execution, row, out, size);
            rows.add(new Placed(Detached.place(placeOf(row)), out.toBytes().detached()));
            size += rows.getLast().size();
            if (rows.size() >= 2L * limit) {
                keepFirst();
            }
        }

        /** Static columns with no row come before every row in the stored order. */
        private Clustering placeOf(CurrentRow row) {
            if (row.place() == null) {
                return Clustering.START;
            }
            Layout layout = plan.target().layout();
            return layout.place(
                    layout.clusteringColumns().subList(0, plan.order().columns()).stream()
                            .map(column -> requireNonNull(row.value(layout.slot(column))))
                            .toList(),
                    Clustering.BEFORE);
        }

        private void keepFirst() {
            rows.sort((a, b) -> plan.direction().compare(a.place(), b.place()));
            while (rows.size() > limit) {
                size -= rows.removeLast().size();
            }
        }

        @Override
        public int size() {
            return size;
        }

        @Override
        public long shrink() {
            return size;
        }

        @Override
        public Result finish(@Nullable Bytes pagingState) {
            keepFirst();
            var out = new Encoder(
                    rows.stream().mapToInt(row -> row.values().length()).sum());
            rows.forEach(row -> out.raw(row.values()));
            return new Result.Rows(plan.selection().metadata(), rows.size(), out.toBytes(), pagingState);
        }
    }
}
