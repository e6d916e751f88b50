package dev.ringfort.core.merge;

import dev.ringfort.core.data.CellKind;
import dev.ringfort.core.data.CellReader;
import dev.ringfort.core.data.CellWriter;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Deletion;

/** One merge of two versions of a row. */
final class MergedCells {
    private final Cells a;
    private final Cells b;
    private final CellReader left;
    private final CellReader right;
    private final CellWriter out;
    private long rowHiddenUpTo;
    private long columnHiddenUpTo;
    private int column = -1;

    MergedCells(Cells a, Cells b, Deletion deletion) {
        this.a = a;
        this.b = b;
        left = a.reader();
        right = b.reader();
        out = new CellWriter(Math.max(a.bytes().length(), b.bytes().length()) + Long.BYTES);
        rowHiddenUpTo = deletion.timestamp();
    }

    Cells merge() {
        boolean moreLeft = left.next();
        boolean moreRight = right.next();
        while (moreLeft || moreRight) {
            int order = !moreRight ? -1 : !moreLeft ? 1 : comparePlaces(left, right);
            CellReader first = order < 0 || (order == 0 && wins(left, right)) ? left : right;
            if (order != 0 && first.column() == Cells.LIFE) {
                boolean outlived = moreLeft && moreRight && left.column() == right.column();
                return (order < 0) == outlived ? b : a;
            }
            keepUnlessHidden(first);
            if (order <= 0) {
                moreLeft = left.next();
            }
            if (order >= 0) {
                moreRight = right.next();
            }
        }
        return out.finish();
    }

    private void keepUnlessHidden(CellReader cell) {
        if (cell.column() != column) {
            column = cell.column();
            columnHiddenUpTo = rowHiddenUpTo;
        }
        if (cell.timestamp() <= columnHiddenUpTo && column != Cells.LIFE) {
            return;
        }
        out.copy(cell);
        if (cell.kind() == CellKind.ERASURE) {
            columnHiddenUpTo = cell.timestamp();
            if (column == Cells.ROW) {
                rowHiddenUpTo = cell.timestamp();
            }
        }
    }

    private static int comparePlaces(CellReader a, CellReader b) {
        if (a.column() != b.column()) {
            return Integer.compare(a.column(), b.column());
        }
        int erasureFirst = Boolean.compare(b.kind() == CellKind.ERASURE, a.kind() == CellKind.ERASURE);
        return erasureFirst != 0 ? erasureFirst : a.path().compareTo(b.path());
    }

    /** Ties fall as in Cassandra: by kind, to the later deadline, to the shorter TTL, then to the greater value. */
    private static boolean wins(CellReader a, CellReader b) {
        if (a.timestamp() != b.timestamp()) {
            return a.timestamp() > b.timestamp();
        }
        if (a.kind() != b.kind()) {
            return a.kind().compareTo(b.kind()) > 0;
        }
        if (a.deadline() != b.deadline()) {
            return a.deadline() > b.deadline();
        }
        if (a.ttl() != b.ttl()) {
            return a.ttl() < b.ttl();
        }
        return a.value().compareTo(b.value()) >= 0;
    }
}
