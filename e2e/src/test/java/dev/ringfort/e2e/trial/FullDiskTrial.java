package dev.ringfort.e2e.trial;

import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import com.datastax.oss.protocol.internal.request.query.QueryOptions;
import dev.ringfort.e2e.program.Program;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** A node on a small tmpfs, which fills up twice: once while the node just runs on, and once with restarts. */
@Command(
        name = "full-disk",
        description = "Fills a small filesystem: writes are refused clearly, reads and restarts work, writes resume.")
final class FullDiskTrial extends Trial {
    private static final Pattern NAMES_THE_CAUSE = Pattern.compile("\\b(disk|space)\\b", Pattern.CASE_INSENSITIVE);
    private static final int ROW_BYTES = 1000;
    private static final int ROWS_IN_A_BURST = 1000;
    private static final int SECONDS_OF_REFUSAL = 2;
    private static final int SECONDS_TO_FILL = 600;
    private static final int SECONDS_TO_RESUME = 60;

    /** How room is made. In the last case another file has taken it, and in the others the node itself. */
    private enum Remedy {
        GROW,
        TRUNCATE,
        DROP,
        FILLER
    }

    @Option(names = "--mebibytes", description = "The size of the filesystem.")
    private int mebibytes = 64;

    @Option(names = "--only", split = ",", paramLabel = "CASE", description = "The cases to run.")
    private List<Remedy> remedies = List.of(Remedy.values());

    @Override
    void checkOptions() {
        require(mebibytes > 0, "--mebibytes must be 1 or more");
        require(
                System.getenv("E2E_OWN_MOUNTS") != null,
                "this trial mounts filesystems, so it must be run as e2e/trial full-disk");
    }

    @Override
    void run(Site site, SplittableRandom random) throws IOException {
        for (Remedy remedy : EnumSet.copyOf(remedies)) {
            String name = remedy.name().toLowerCase(Locale.ROOT);
            say("%nCase %s:", name);
            Path disk = site.mount(name, mebibytes * MEBIBYTE);
            var filling =
                    new Filling(remedy, disk, site.node(name + "/data", 1, "256Mi"), new Values(random.nextLong(), 0));
            attempt(name, filling::run);
            site.clear();
        }
    }

    /** A table whose keys are each written once. A row whose write was refused may be there or not. */
    private static final class Ledger {
        private final String table;
        private final Values values;
        private final BitSet acknowledged = new BitSet();
        private int sent;

        /** Keys below this were truncated or dropped. */
        private int first;

        Ledger(String name, Values values) {
            this.table = Client.KEYSPACE + "." + name;
            this.values = values;
        }

        void create(Client client) {
            client.execute("CREATE TABLE " + table + " (k bigint PRIMARY KEY, v blob)");
        }

        /** Returns the refusals, each of which has named its cause. */
        List<Reply.Refused> writeBurst(Client client) {
            List<Reply.Refused> refusals = new ArrayList<>();
            String insert = "INSERT INTO " + table + " (k, v) VALUES (?, ?)";
            for (int i = 0; i < ROWS_IN_A_BURST; i++) {
                int key = sent++;
                client.send(
                        Request.write(insert, QueryOptions.NO_DEFAULT_TIMESTAMP, Values.bigint(key), value(key)),
                        reply -> {
                            switch (reply) {
                                case Reply.Done _ -> acknowledged.set(key);
                                case Reply.Refused refused
                                when !refused.isTimeout()
                                        && NAMES_THE_CAUSE
                                                .matcher(refused.message())
                                                .find() -> refusals.add(refused);
                                default ->
                                    throw new Violation("a write got %s, and no refusal that names the disk", reply);
                            }
                        });
            }
            client.drain();
            return refusals;
        }

        void emptied() {
            first = sent;
            acknowledged.clear();
        }

        void check(Client client) {
            var missing = (BitSet) acknowledged.clone();
            client.page(Request.read("SELECT k, v FROM " + table, DefaultConsistencyLevel.ONE), reply -> {
                for (List<ByteBuffer> row :
                        reply.orViolation("a scan of " + table).rows()) {
                    long key = Values.number(row.getFirst());
                    if (key < first || key >= sent || !value(key).equals(row.getLast())) {
                        throw new Violation("row %d of %s is wrong, or should be gone", key, table);
                    }
                    missing.clear((int) key);
                }
            });
            client.drain();
            if (!missing.isEmpty()) {
                throw new Violation(
                        "%s has lost %d acknowledged rows, the first being %d",
                        table, missing.cardinality(), missing.nextSetBit(0));
            }
        }

        private ByteBuffer value(long key) {
            return values.of(key, 1, ROW_BYTES);
        }
    }

    private final class Filling {
        private final Remedy remedy;
        private final Path disk;
        private final Node node;
        private final Values values;
        private final Ledger bulk;
        private final List<Ledger> ledgers = new ArrayList<>();

        Filling(Remedy remedy, Path disk, Node node, Values values) {
            this.remedy = remedy;
            this.disk = disk;
            this.node = node;
            this.values = values;
            this.bulk = new Ledger("bulk", values);
            ledgers.add(bulk);
        }

        void run() throws IOException {
            try (Client client = node.start()) {
                client.createKeyspace(1);
                bulk.create(client);
                addTable(client);
                node.admin().flush();
                fill(client);
                resume(client);
                fill(client);
            }
            node.kill();
            try (Client client = restartWhileFull("SIGKILL")) {
                // A start may free some room.
                fill(client);
            }
            node.stop();
            try (Client client = restartWhileFull("SIGTERM")) {
                resume(client);
            }
            node.kill();
            try (Client client = node.start()) {
                checkRows(client);
            }
        }

        /** Writes until nothing has been accepted for a while. */
        private void fill(Client client) throws IOException {
            var watch = Stopwatch.start();
            var sinceAccepted = Stopwatch.start();
            List<Reply.Refused> refusals = List.of();
            while (refusals.size() < ROWS_IN_A_BURST || sinceAccepted.seconds() < SECONDS_OF_REFUSAL) {
                if (watch.seconds() > SECONDS_TO_FILL) {
                    throw new Violation("writes are still accepted after %d s", SECONDS_TO_FILL);
                }
                topUpFiller();
                refusals = bulk.writeBurst(client);
                if (refusals.size() < ROWS_IN_A_BURST) {
                    sinceAccepted = Stopwatch.start();
                } else {
                    Stopwatch.pause(0.25);
                }
            }
            checkRows(client);
            say(
                    "Full at %,d rows, which all read back, with %,d KiB free. Writes get %s.",
                    bulk.acknowledged.cardinality(),
                    Files.getFileStore(disk).getUsableSpace() / 1024,
                    refusals.getLast());
        }

        private Client restartWhileFull(String signal) throws IOException {
            topUpFiller();
            Client client = node.start();
            checkRows(client);
            int refused = bulk.writeBurst(client).size();
            checkRows(client);
            say(
                    "Restarted after %s: every row reads back, and %d of %d writes are refused.",
                    signal, refused, ROWS_IN_A_BURST);
            return client;
        }

        private void resume(Client client) throws IOException {
            makeRoom(client);
            var watch = Stopwatch.start();
            for (var refusals = bulk.writeBurst(client); !refusals.isEmpty(); refusals = bulk.writeBurst(client)) {
                if (watch.seconds() > SECONDS_TO_RESUME) {
                    throw new Violation(
                            "%d s after room was made, writes still get %s", SECONDS_TO_RESUME, refusals.getLast());
                }
                Stopwatch.pause(0.25);
            }
            double seconds = watch.seconds();
            addTable(client);
            checkRows(client);
            say("With room again, writes resumed within %.1f s, and a new table works.", seconds);
        }

        private void makeRoom(Client client) throws IOException {
            switch (remedy) {
                case GROW -> {
                    long bytes = Files.getFileStore(disk).getTotalSpace() + mebibytes * MEBIBYTE;
                    // Without the source, mount passes the old options again, which a user namespace may refuse.
                    Program.of("mount", "-t", "tmpfs", "-o", "remount,size=" + bytes, "tmpfs", disk.toString())
                            .run();
                }
                case TRUNCATE -> {
                    client.execute("TRUNCATE " + bulk.table);
                    bulk.emptied();
                }
                case DROP -> {
                    client.execute("DROP TABLE " + bulk.table);
                    bulk.emptied();
                    bulk.create(client);
                }
                case FILLER -> Files.delete(disk.resolve("filler"));
            }
        }

        private void addTable(Client client) {
            var ledger = new Ledger("kept" + ledgers.size(), values);
            ledger.create(client);
            ledgers.add(ledger);
            List<Reply.Refused> refusals = ledger.writeBurst(client);
            if (!refusals.isEmpty()) {
                throw new Violation("though there is room, a write to a new table got %s", refusals.getFirst());
            }
        }

        private void checkRows(Client client) {
            ledgers.forEach(ledger -> ledger.check(client));
        }

        /** The other file also takes whatever the node has freed since. */
        private void topUpFiller() throws IOException {
            if (remedy != Remedy.FILLER) {
                return;
            }
            try (var filler = Files.newOutputStream(
                    disk.resolve("filler"), StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
                byte[] zeros = new byte[1 << 16];
                while (Files.getFileStore(disk).getUsableSpace() > 0) {
                    try {
                        filler.write(zeros);
                    } catch (IOException full) {
                        return;
                    }
                }
            }
        }
    }
}
