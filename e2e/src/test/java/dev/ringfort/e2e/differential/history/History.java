package dev.ringfort.e2e.differential.history;

import dev.ringfort.e2e.differential.history.Step.Form;
import dev.ringfort.e2e.differential.history.Step.Kind;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes up the life of one keyspace. The timestamps of requests rise, as a driver's do; those that statements name are
 * coarse and late, so writes often tie or arrive out of order. Time is a number that each request carries, so values expire at the same statement on both servers. For one thread.
 */
public final class History {
    public static final int WHOLE_PAGE = 5000;

    private static final int MOST_LATENESS = 150;
    private static final int COARSENESS = 16;

    /** In statements. Cassandra's flushes and changes of schema each cost as much as hundreds of them. */
    private static final int ALTER_EVERY = 1200;

    private static final int FLUSH_EVERY = 250;
    private static final int COMPACT_EVERY = 1000;
    private static final int PERCENT_IN_CASSANDRA_TOO = 15;

    private final Dice dice;
    private final Palette palette;
    private final Schema schema;
    private long timestamp;
    private int second;

    private History(long seed) {
        dice = new Dice(seed);
        palette = new Palette(seed);
        schema = new Schema(dice);
        timestamp = CassandraFaults.LEAST_TIMESTAMP + MOST_LATENESS + dice.oneOf(0L, 1_700_000_000_000_000L);
    }

    /** The definitions of a schema, then as many more statements as asked, with flushes and compactions between. */
    public static List<Step> of(long seed, int statements) {
        var history = new History(seed);
        List<Step> steps = new ArrayList<>();
        history.schema.create().forEach(cql -> steps.add(history.definition(cql)));
        for (int i = 0; i < statements; i++) {
            history.addMaintenance(steps);
            steps.add(history.next());
        }
        return steps;
    }

    private void addMaintenance(List<Step> steps) {
        if (dice.below(FLUSH_EVERY) == 0) {
            steps.add(new Step.Flush(dice.percent(PERCENT_IN_CASSANDRA_TOO)));
        }
        if (dice.below(COMPACT_EVERY) == 0) {
            steps.add(new Step.Compact(dice.percent(PERCENT_IN_CASSANDRA_TOO)));
        }
    }

    private Step next() {
        timestamp++;
        second += dice.percent(10) ? 1 : 0;
        if (dice.below(ALTER_EVERY) == 0) {
            String cql = schema.alter(timestamp + 1);
            palette.userTypeChanged();
            timestamp += MOST_LATENESS + 2;
            return definition(cql);
        }
        boolean mistaken = dice.percent(7);
        Table table = schema.anyTable();
        boolean garbled = mistaken && dice.percent(30) && CassandraFaults.canSelectSomeColumns(table);
        var terms = new Terms(dice, palette, schema, mistaken && !garbled);
        Step.Statement statement = dice.percent(50) ? query(terms, table) : write(terms);
        return mistaken ? mistaken(statement, garbled) : statement;
    }

    private Step.Statement definition(String cql) {
        return new Step.Statement(
                Kind.DEFINITION, Cql.text(cql), List.of(), Form.LITERAL, WHOLE_PAGE, timestamp, second);
    }

    private Step.Statement query(Terms terms, Table table) {
        var queries = new Queries(dice, terms, table, dice.percent(10));
        return switch (dice.below(20)) {
            case 0, 13 ->
                !CassandraFaults.canSelectSomeColumns(table)
                        ? query(Kind.SELECT, queries.plain())
                        : query(Kind.SELECT_DISTINCT, queries.distinct());
            case 1, 2, 3 -> query(Kind.SELECT_AGGREGATES, queries.aggregates());
            case 4, 5, 6, 7 -> query(Kind.SELECT_FILTERED, queries.filtered());
            case 8, 9, 10, 11, 12 -> query(Kind.SELECT_FUNCTIONS, queries.withFunctions());
            default -> query(Kind.SELECT, queries.plain());
        };
    }

    private Step.Statement query(Kind kind, Cql cql) {
        int pageSize = dice.percent(25) ? dice.oneOf(1, 2, 3, 7) : dice.oneOf(WHOLE_PAGE, WHOLE_PAGE, 0);
        return new Step.Statement(kind, cql, List.of(), form(), pageSize, timestamp, second);
    }

    private Step.Statement write(Terms terms) {
        Cql clause = dice.percent(75)
                ? timestampClause(terms)
                : Cql.of("TIMESTAMP ", timestamp).onlyWithLiterals();
        if (dice.percent(10)) {
            return batch(terms, clause);
        }
        Kind kind = kindOfWrite();
        return new Step.Statement(kind, change(kind, terms, clause), List.of(), form(), WHOLE_PAGE, timestamp, second);
    }

    private Step.Statement batch(Terms terms, Cql clause) {
        boolean ownTimestamps = dice.percent(30);
        List<Cql> parts = dice.repeat(
                1, 4, () -> change(kindOfWrite(), terms, ownTimestamps ? timestampClause(terms) : Cql.NOTHING));
        Cql cql = Cql.of(
                dice.oneOf("BEGIN BATCH", "BEGIN UNLOGGED BATCH"),
                ownTimestamps ? Cql.NOTHING : Writes.clauses(List.of(clause)),
                " ",
                Cql.join("; ", parts),
                "; APPLY BATCH");
        return new Step.Statement(
                Kind.BATCH, cql, dice.percent(40) ? parts : List.of(), form(), WHOLE_PAGE, timestamp, second);
    }

    private Kind kindOfWrite() {
        return switch (dice.below(20)) {
            case 0, 1 -> Kind.INSERT_JSON;
            case 2, 3, 4 -> Kind.DELETE;
            case 5, 6, 7, 8, 9, 10, 11 -> Kind.INSERT;
            default -> Kind.UPDATE;
        };
    }

    private Cql change(Kind kind, Terms terms, Cql timestampClause) {
        var writes = new Writes(dice, terms, schema.anyTable(), timestampClause);
        return switch (kind) {
            case INSERT -> writes.insert();
            case INSERT_JSON -> writes.insertJson();
            case DELETE -> writes.delete();
            default -> writes.update();
        };
    }

    private Cql timestampClause(Terms terms) {
        long late = timestamp - dice.between(0, dice.oneOf(0, 20, MOST_LATENESS - COARSENESS));
        return Cql.of("TIMESTAMP ", terms.exactly(Samples.ofLong(late - Math.floorMod(late, COARSENESS))));
    }

    private Form form() {
        return dice.percent(55)
                ? Form.LITERAL
                : dice.oneOf(Form.BOUND, Form.BOUND_BY_NAME, Form.PREPARED, Form.PREPARED);
    }

    private Step.Statement mistaken(Step.Statement statement, boolean garbled) {
        return new Step.Statement(
                statement.kind().isQuery() ? Kind.MISTAKEN_SELECT : Kind.MISTAKEN_WRITE,
                garbled ? withoutAWord(statement) : statement.cql(),
                garbled ? List.of() : statement.batched(),
                garbled ? Form.LITERAL : statement.form(),
                statement.pageSize(),
                statement.timestamp(),
                statement.second());
    }

    private Cql withoutAWord(Step.Statement statement) {
        List<String> words = new ArrayList<>(List.of(statement.cql().literal().split(" ", -1)));
        int index = dice.below(words.size());
        while (!CassandraFaults.canLeaveOut(words, index, !statement.kind().isQuery())) {
            index = (index + 1) % words.size();
        }
        words.remove(index);
        return Cql.text(String.join(" ", words));
    }
}
