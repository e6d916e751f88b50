package dev.ringfort.cql.write;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.Boundary;
import dev.ringfort.core.data.CellWriter;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.data.Entry;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.data.Slice;
import dev.ringfort.cql.layout.Layout;
import dev.ringfort.cql.plan.Execution;
import dev.ringfort.cql.where.Where;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;

/** What a statement does to each of its partitions. */
sealed interface Effect {
    /** What the statement writes, apart from the key. */
    record Content(Deletion deletion, Cells statics, List<Entry> entries) {}

    Content content(Where where, Execution execution, Stamp stamp, PresentLists lists);

    default boolean readsLists() {
        return false;
    }

    default boolean assignsStatics() {
        return false;
    }

    record DeletePartition() implements Effect {
        @Override
        public Content content(Where where, Execution execution, Stamp stamp, PresentLists lists) {
            return new Content(stamp.deletion(), Cells.NONE, List.of());
        }
    }

    record DeleteSlices() implements Effect {
        @Override
        public Content content(Where where, Execution execution, Stamp stamp, PresentLists lists) {
            List<Entry> boundaries = new ArrayList<>();
            for (Slice slice : where.slices(execution)) {
                boundaries.add(new Boundary(slice.start(), stamp.deletion()));
                boundaries.add(new Boundary(slice.end(), Deletion.NONE));
            }
            return new Content(Deletion.NONE, Cells.NONE, boundaries);
        }
    }

    record DeleteRows(Layout layout) implements Effect {
        @Override
        public Content content(Where where, Execution execution, Stamp stamp, PresentLists lists) {
            Cells erased = new CellWriter(32)
                    .erasure(Cells.ROW, stamp.timestamp(), stamp.now())
                    .finish();
            return new Content(Deletion.NONE, Cells.NONE, rows(layout, where.prefixes(execution), (_, _) -> erased));
        }
    }

    record AssignStatics(Assignments statics) implements Effect {
        @Override
        public boolean readsLists() {
            return statics.readsLists();
        }

        @Override
        public boolean assignsStatics() {
            return true;
        }

        @Override
        public Content content(Where where, Execution execution, Stamp stamp, PresentLists lists) {
            return new Content(Deletion.NONE, statics.cells(execution, stamp, null, lists.statics()), List.of());
        }
    }

    record AssignRows(Layout layout, Assignments statics, Assignments regular) implements Effect {
        @Override
        public boolean readsLists() {
            return statics.readsLists() || regular.readsLists();
        }

        @Override
        public boolean assignsStatics() {
            return !statics.isEmpty();
        }

        @Override
        public Content content(Where where, Execution execution, Stamp stamp, PresentLists lists) {
            List<Entry> rows = rows(
                    layout,
                    where.prefixes(execution),
                    (clustering, place) ->
                            regular.cells(execution, stamp, layout.keys().spelling(clustering), lists.row(place)));
            return new Content(
                    Deletion.NONE,
                    rows.isEmpty() ? Cells.NONE : statics.cells(execution, stamp, null, lists.statics()),
                    rows);
        }
    }

    private static List<Entry> rows(
            Layout layout, List<List<Bytes>> clusterings, BiFunction<List<Bytes>, Clustering, Cells> cellsOf) {
        List<Entry> rows = new ArrayList<>(clusterings.size());
        long size = 0;
        for (List<Bytes> clustering : clusterings) {
            Clustering place = clustering.isEmpty() ? Clustering.SOLE_ROW : layout.place(clustering, Clustering.ROW);
            Cells cells = cellsOf.apply(clustering, place);
            size += cells.bytes().length();
            Writes.requireMutationSize(size);
            rows.add(new Row(place, cells));
        }
        if (rows.size() > 1) {
            rows.sort(Comparator.comparing(Entry::place));
        }
        return rows;
    }
}
