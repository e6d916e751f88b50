package dev.ringfort.server.shell;

import java.io.PrintWriter;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jline.utils.AttributedString;

/**
 * Prints one result as a table, a page at a time, so that no result has to fit in memory. The heading is repeated
 * when a later page needs wider columns. For one thread.
 */
final class Grid {
    /** One long value sticks out of its column rather than padding every other row to its length. */
    private static final int WIDEST_COLUMN = 1000;

    private final PrintWriter out;
    private final List<String> headings;
    private final int[] widths;
    private boolean headed;
    private long rowCount;

    Grid(PrintWriter out, List<String> headings) {
        this.out = out;
        this.headings = headings;
        this.widths = new int[headings.size()];
        widen(headings);
    }

    void print(List<List<String>> rows) {
        rows.forEach(this::widen);
        for (List<String> row : rows) {
            printHeadingIfDue();
            out.println(" " + columns(i -> padding(row, i) + row.get(i), " | "));
        }
        rowCount += rows.size();
    }

    /** Has the heading printed again before the next row. */
    void repeatHeading() {
        headed = false;
    }

    /** A result is not {@code whole} if the user stopped before its last page. */
    void finish(boolean whole) {
        if (rowCount == 0) {
            printHeadingIfDue();
        }
        out.println();
        out.println("(" + rowCount + (whole ? " rows)" : " rows; stopped before the end)"));
    }

    private void widen(List<String> row) {
        for (int i = 0; i < widths.length; i++) {
            int needed = Math.min(width(row.get(i)), WIDEST_COLUMN);
            if (needed > widths[i]) {
                widths[i] = needed;
                headed = false;
            }
        }
    }

    private void printHeadingIfDue() {
        if (!headed) {
            out.println();
            out.println(" "
                    + columns(i -> headings.get(i) + padding(headings, i), " | ")
                            .stripTrailing());
            out.println("-" + columns(i -> "-".repeat(widths[i]), "-+-") + "-");
            headed = true;
        }
    }

    private String columns(IntFunction<String> cell, String separator) {
        return IntStream.range(0, widths.length).mapToObj(cell).collect(Collectors.joining(separator));
    }

    private String padding(List<String> row, int column) {
        return " ".repeat(Math.max(0, widths[column] - width(row.get(column))));
    }

    private static int width(String text) {
        return new AttributedString(text).columnLength();
    }
}
