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

    Result finish(@Nullable Bytes pagingState);

    /** The rows as they come. */
    final class Listed implements Answer {
        private final Selection selection;
        private final Execution execution;
        private final Encoder out = new Encoder(256);
        private int count;

        Listed(Selection selection, Execution execution) {
            this.selection = selection;
            this.execution = execution;
        }

        @Override
        public void add(CurrentRow row) {
            selection.write(execution, row, out);
            count++;
        }

        @Override
        public int size() {
            return out.size();
        }

        @Override
        public Result finish(@Nullable Bytes pagingState) {
            return new Result.Rows(selection.metadata(), count, out.toBytes(), pagingState);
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
            Selection.append(place, unsorted);
            int start = unsorted.size();
            selection.write(execution, row, unsorted);
            rows.add(new Placed(new Clustering(place.detached()), start, unsorted.size()));
        }

        @Override
        public int size() {
            return unsorted.size();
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

        Counted(Selection selection, Execution execution) {
            this.selection = selection;
            this.execution = execution;
            this.firstRow = new Bytes[selection.expressions().size()];
        }

        @Override
        public void add(CurrentRow row) {
            for (int i = 0; count == 0 && i < firstRow.length; i++) {
                firstRow[i] = selection.value(i, execution, row);
            }
            count++;
        }

        @Override
        public int size() {
            return 0;
        }

        @Override
        public Result finish(@Nullable Bytes pagingState) {
            var out = new Encoder();
            for (int i = 0; i < firstRow.length; i++) {
                Selection.append(selection.expressions().get(i) == null ? Numbers.ofLong(count) : firstRow[i], out);
            }
            return new Result.Rows(selection.metadata(), 1, out.toBytes(), pagingState);
        }
    }
}
