package dev.ringfort.e2e.trial;

import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import java.io.IOException;
import java.util.Locale;
import java.util.SplittableRandom;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** One of three replicas misses writes and deletes for longer than their grace, and has no hints to come back to. */
@Command(
        name = "absence",
        description = "Keeps a replica away past gc_grace_seconds: it catches up unaided, and nothing deleted returns.")
final class AbsenceTrial extends Trial {
    private static final int TABLES = 6;
    private static final int SECONDS_TO_CONVERGE = 120;
    private static final int SECONDS_TO_PURGE = 180;

    /** Long enough for the rounds of repair after which a purge would come, if nothing held it back. */
    private static final int SECONDS_PAST_THE_GRACE = 45;

    @Option(names = "--changes", description = "The writes and deletes before the absence, and again during it.")
    private int changes = 10_000;

    @Override
    void checkOptions() {
        require(changes >= 100, "--changes must be 100 or more");
    }

    @Override
    void run(Site site, SplittableRandom random) throws IOException {
        var story = new Story(site, Replicas.three(site, "256Mi"), random);
        story.writeToAll();
        story.writeToTheAbsenteeAlone();
        story.writeToTheOthers();
        story.temptThemToPurge();
        story.bringTheAbsenteeBack();
        story.awaitPurge();
    }

    private final class Story {
        private final Site site;
        private final Replicas all;
        private final Node absentee;
        private final Replicas others;
        private final Model model;

        Story(Site site, Replicas all, SplittableRandom random) {
            this.site = site;
            this.all = all;
            absentee = all.nodes().get(random.nextInt(all.nodes().size()));
            others = all.without(absentee);
            model = new Model(TABLES, random.split());
        }

        /** Leaves some rows in repaired runs, some in unrepaired ones, and some in the log. */
        void writeToAll() {
            all.start(3);
            try (Client client = absentee.connect()) {
                model.create(client, 3);
                model.tableNames()
                        .forEach(name -> client.execute("ALTER TABLE " + name + " WITH gc_grace_seconds = 1"));
                DoomedTable.createAndFill(client);
                model.change(client, changes / 2);
                var _ = site.command(absentee, "repair");
                model.change(client, changes / 4);
                all.flush();
                model.change(client, changes / 4);
            }
            say("%,d changes were made with all three up.", model.acknowledged());
        }

        void writeToTheAbsenteeAlone() throws IOException {
            others.kill();
            model.writeAt(DefaultConsistencyLevel.ONE);
            try (Client client = absentee.connect()) {
                model.change(client, changes / 10);
            }
            absentee.kill();
            Folders.delete(Replicas.hints(absentee));
            say("%,d reached only %s, which was then killed and lost the hints that it held.", changes / 10, absentee);
        }

        void writeToTheOthers() {
            others.start(2);
            model.writeAt(DefaultConsistencyLevel.QUORUM);
            for (Node node : others.nodes()) {
                try (Client client = node.connect()) {
                    model.change(client, changes / 2);
                    DoomedTable.deleteAll(client, DefaultConsistencyLevel.QUORUM);
                }
            }
            say("%,d were made without it, and every row of one table was deleted.", changes / 2 * 2);
        }

        void temptThemToPurge() {
            others.flush();
            others.compact();
            Stopwatch.pause(SECONDS_PAST_THE_GRACE);
            long hints = others.hintBytes();
            others.nodes().forEach(node -> site.command(node, "truncatehints"));
            say("The others threw away %,d bytes of hints.", hints);
            check(hints > 0, "no hints were kept for %s", absentee);
            check(others.hintBytes() == 0, "%,d bytes of hints are left after truncatehints", others.hintBytes());
            others.flush();
            others.compact();
            for (Node node : others.nodes()) {
                long kept = DoomedTable.partitionsOnDisk(node);
                check(
                        kept >= DoomedTable.PARTITIONS,
                        "%s keeps only %d of %d deleted partitions while a replica is away",
                        node,
                        kept,
                        DoomedTable.PARTITIONS);
                String status = site.command(node, "status");
                status.lines().filter(this::blamesTheAbsentee).forEach(line -> say("Status on %s: %s", node, line));
                check(
                        status.lines().anyMatch(this::blamesTheAbsentee),
                        "status on %s does not say that %s holds purging back:%n%s",
                        node,
                        absentee,
                        status);
            }
        }

        /** The others have unrepaired runs until a round has included the absentee. */
        void bringTheAbsenteeBack() {
            long unrepaired = others.unrepairedBytes();
            check(unrepaired > 0, "what %s missed counts as repaired", absentee);
            var watch = Stopwatch.start();
            absentee.launch();
            absentee.awaitUp();
            boolean repaired = Replicas.await(watch, SECONDS_TO_CONVERGE, () -> all.unrepairedBytes() == 0);
            double seconds = watch.seconds();
            check(repaired, "not all is repaired %d s after the return", SECONDS_TO_CONVERGE);
            others.kill();
            checkRows(absentee, DefaultConsistencyLevel.ONE, "alone after its return");
            say(
                    "%.1f s after its launch, with %,d bytes to compare, %s alone has exactly the right rows.",
                    seconds, unrepaired, absentee);
        }

        void awaitPurge() {
            var watch = Stopwatch.start();
            others.start(3);
            boolean purged = Replicas.await(
                    watch,
                    SECONDS_TO_PURGE,
                    () -> all.nodes().stream().allMatch(node -> DoomedTable.partitionsOnDisk(node) == 0));
            if (!purged) {
                throw new Violation(
                        "%d s after all were launched, the nodes still keep %s deleted partitions",
                        SECONDS_TO_PURGE,
                        all.nodes().stream().map(DoomedTable::partitionsOnDisk).toList());
            }
            say("%.1f s after the others' launch, all three have purged the deleted table.", watch.seconds());
            String status = site.command(others.nodes().getFirst(), "status");
            check(status.lines().noneMatch(this::blamesTheAbsentee), "status still blames %s:%n%s", absentee, status);
            all.flush();
            all.compact();
            all.kill();
            // Each is read alone first, since a read of several would repair them.
            for (Node node : all.nodes()) {
                node.launch();
                checkRows(node, DefaultConsistencyLevel.ONE, "alone after the purge");
                node.kill();
            }
            all.start(3);
            checkRows(absentee, DefaultConsistencyLevel.ALL, "with the others after the purge");
            say("After a compaction, each node alone has exactly the right rows, and so have all together.");
        }

        private boolean blamesTheAbsentee(String line) {
            return line.contains(absentee.toString())
                    && line.toLowerCase(Locale.ROOT).contains("purg");
        }

        private void checkRows(Node node, DefaultConsistencyLevel level, String state) {
            try (Client client = node.connect()) {
                model.check(client, level, 1);
                DoomedTable.checkEmpty(client, level);
            } catch (Violation violation) {
                throw new Violation("when %s is %s, %s", node, state, violation.getMessage());
            }
        }
    }
}
