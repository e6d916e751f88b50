package dev.ringfort.server.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.ExecutionInfo;
import com.datastax.oss.driver.api.core.cql.QueryTrace;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import dev.ringfort.server.protocol.message.Results;
import java.io.PrintWriter;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs statements one at a time, prints their answers, and keeps the user's settings. For one thread. */
final class Interpreter {
    private static final int SCREENFUL = 100;

    /** Rows fetched at a time when nobody waits between pages. */
    private static final int BULK_PAGE = 5000;

    /** Asks the user, between two pages, whether to go on. */
    interface Pager {
        boolean wantsMore();
    }

    /** What came with the pages of one answer. A trace is fetched at once, as a node keeps only its latest. */
    private final class Remarks {
        final Set<String> warnings = new LinkedHashSet<>();
        final List<QueryTrace> traces = new ArrayList<>();

        /** In milliseconds, of the oldest page that came from a cache; negative if none did. */
        long age = -1;

        void add(ExecutionInfo page) {
            warnings.addAll(page.getWarnings());
            Map<String, ByteBuffer> payload = page.getIncomingPayload();
            if (UTF_8.encode(Results.HIT).equals(payload.get(Results.CACHE))) {
                age = Math.max(
                        age,
                        Long.parseLong(UTF_8.decode(requireNonNull(payload.get(Results.CACHE_AGE)))
                                .toString()));
            }
            if (page.getTracingId() != null) {
                traces.add(connection.trace(page));
            }
        }
    }

    private final Connection connection;
    private final PrintWriter out;
    private final PrintWriter err;
    private final @Nullable Pager pager;
    private DefaultConsistencyLevel consistency = DefaultConsistencyLevel.ONE;
    private DefaultConsistencyLevel serial = DefaultConsistencyLevel.SERIAL;
    private boolean paging;
    private int pageSize = SCREENFUL;
    private boolean tracing;
    private boolean finished;

    /** Without a pager, every result is printed whole. */
    Interpreter(Connection connection, PrintWriter out, PrintWriter err, @Nullable Pager pager) {
        this.connection = connection;
        this.out = out;
        this.err = err;
        this.pager = pager;
        this.paging = pager != null;
    }

    /** Whether the user has asked to leave. */
    boolean isFinished() {
        return finished;
    }

    /** Throws a {@link ShellException} if the statement fails. */
    void run(Statement statement) {
        String[] words = statement.text().split("\\s+", 2);
        try {
            ShellVerb.named(words[0])
                    .ifPresentOrElse(
                            verb -> command(verb, statement, words.length > 1 ? words[1] : ""),
                            () -> query(statement.text()));
        } finally {
            out.flush();
        }
    }

    private void command(ShellVerb verb, Statement statement, String argument) {
        switch (verb) {
            case CONSISTENCY -> consistency(argument.toUpperCase(Locale.ROOT));
            case SERIAL -> serialConsistency(argument.toUpperCase(Locale.ROOT));
            case PAGING -> paging(argument.toUpperCase(Locale.ROOT));
            case TRACING -> tracing(argument.toUpperCase(Locale.ROOT));
            case DESCRIBE, DESC -> describe(statement.text());
            case HELP -> out.println(ShellVerb.SUMMARY);
            case EXIT, QUIT -> finished = true;
            case CAPTURE, COPY, EXPAND, LOGIN, SHOW, SOURCE ->
                throw new ShellException(
                        verb + " is a command of cqlsh that this shell lacks; cqlsh works with Ringfort too");
        }
    }

    private void consistency(String level) {
        if (level.isEmpty()) {
            out.println("Current consistency level is " + consistency + ".");
            return;
        }
        try {
            consistency = DefaultConsistencyLevel.valueOf(level);
        } catch (IllegalArgumentException e) {
            throw new ShellException(
                    "'%s' is not a consistency level; the levels are %s"
                            .formatted(level, Arrays.toString(DefaultConsistencyLevel.values())),
                    e);
        }
        out.println("Consistency level set to " + consistency + ".");
    }

    private void serialConsistency(String words) {
        if (!words.matches("CONSISTENCY(\\s+(LOCAL_)?SERIAL)?")) {
            throw new ShellException("write SERIAL CONSISTENCY, and to set it SERIAL or LOCAL_SERIAL");
        }
        String level = words.substring("CONSISTENCY".length()).strip();
        serial = level.isEmpty() ? serial : DefaultConsistencyLevel.valueOf(level);
        out.println("Serial consistency level is " + serial + ".");
    }

    private void paging(String setting) {
        if (setting.matches("[1-9][0-9]{0,8}")) {
            pageSize = Integer.parseInt(setting);
        } else if (!setting.matches("ON|OFF|")) {
            throw new ShellException("PAGING takes ON, OFF or a number of rows, not '" + setting + "'");
        }
        if (!setting.isEmpty()) {
            paging = !setting.equals("OFF");
        }
        out.println(paging ? "Paging is on, with " + pageSize + " rows a page." : "Paging is off.");
    }

    private void tracing(String setting) {
        if (!setting.matches("ON|OFF|")) {
            throw new ShellException("TRACING takes ON or OFF, not '" + setting + "'");
        }
        if (!setting.isEmpty()) {
            tracing = setting.equals("ON");
        }
        out.println(tracing ? "Tracing is on." : "Tracing is off.");
    }

    private void describe(String cql) {
        var description = new Description(out);
        var remarks = new Remarks();
        for (AsyncResultSet page = connection.execute(SimpleStatement.newInstance(cql));
                ;
                page = connection.nextPage(page)) {
            remarks.add(page.getExecutionInfo());
            page.currentPage().forEach(description::print);
            requireOutput();
            if (!page.hasMorePages()) {
                print(remarks);
                return;
            }
        }
    }

    private void query(String cql) {
        AsyncResultSet first = connection.execute(SimpleStatement.newInstance(cql)
                .setConsistencyLevel(consistency)
                .setSerialConsistencyLevel(serial)
                .setPageSize(paging ? pageSize : BULK_PAGE)
                .setTracing(tracing));
        var remarks = new Remarks();
        if (first.getColumnDefinitions().size() > 0) {
            printRows(first, remarks);
        } else {
            remarks.add(first.getExecutionInfo());
        }
        print(remarks);
    }

    private void print(Remarks remarks) {
        if (remarks.age >= 0) {
            out.printf(Locale.ROOT, "From the results cache, %.1f s old.%n", remarks.age / 1000.0);
        }
        out.flush();
        remarks.warnings.forEach(warning -> err.println("Warning: " + Printable.of(warning)));
        remarks.traces.forEach(trace -> TraceTable.print(trace, out));
    }

    private void printRows(AsyncResultSet first, Remarks remarks) {
        List<String> headings = new ArrayList<>();
        first.getColumnDefinitions()
                .forEach(column -> headings.add(Values.show(column.getName().asInternal())));
        var grid = new Grid(out, headings);
        for (AsyncResultSet page = first; ; page = connection.nextPage(page)) {
            remarks.add(page.getExecutionInfo());
            List<List<String>> rows = new ArrayList<>();
            page.currentPage().forEach(row -> rows.add(cells(row)));
            grid.print(rows);
            requireOutput();
            if (!page.hasMorePages() || (!rows.isEmpty() && !goOn(grid))) {
                grid.finish(!page.hasMorePages());
                return;
            }
        }
    }

    private void requireOutput() {
        if (out.checkError()) {
            throw new ShellException("cannot write to the standard output");
        }
    }

    private boolean goOn(Grid grid) {
        if (!paging || pager == null) {
            return true;
        }
        grid.repeatHeading();
        return pager.wantsMore();
    }

    /** The driver decodes a value of no bytes, which is not a null, as one. */
    private static List<String> cells(Row row) {
        List<String> cells = new ArrayList<>(row.size());
        for (int i = 0; i < row.size(); i++) {
            Object value = row.isNull(i) ? null : row.getObject(i);
            cells.add(value == null && !row.isNull(i) ? "" : Values.show(value));
        }
        return cells;
    }
}
