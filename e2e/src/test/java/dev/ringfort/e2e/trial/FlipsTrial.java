package dev.ringfort.e2e.trial;

import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import dev.ringfort.admin.Damage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Fills a cluster once and kills it. Each case then starts from a copy of its folders, with one byte changed. */
@Command(
        name = "flips",
        description = "Flips a byte in each kind of file: no answer is wrong, and three replicas heal.")
final class FlipsTrial extends Trial {
    private static final String WHILE_RUNNING = "sstable-while-running";
    private static final int TABLES = 4;
    private static final int FLUSHES = 3;
    private static final int CHANGES_IN_A_FLUSH = 1200;
    private static final int CHANGES_IN_THE_LOG = 400;
    private static final int SECONDS_TO_HEAL = 90;

    @Option(names = "--nodes", split = ",", description = "The clusters to try: of 1 node, of 3, or both.")
    private List<Integer> sizes = List.of(1, 3);

    @Option(names = "--only", paramLabel = "REGEX", description = "The cases to run, by a part of their name.")
    private Pattern only = Pattern.compile(".*");

    private int cases;

    @Override
    void checkOptions() {
        require(Set.of(1, 3).containsAll(sizes), "--nodes takes 1 and 3");
    }

    @Override
    void run(Site site, SplittableRandom random) throws IOException {
        long seed = random.nextLong();
        for (int size : new TreeSet<>(sizes)) {
            say("%nWith %s:", size == 1 ? "one node" : "three nodes");
            new Cluster(site, size, new SplittableRandom(seed + size)).run();
        }
        require(cases > 0, "--only matches no case");
    }

    private final class Cluster {
        private final Site site;
        private final SplittableRandom random;
        private final List<Node> nodes = new ArrayList<>();
        private final Node victim;
        private final Model model;

        Cluster(Site site, int size, SplittableRandom random) throws IOException {
            this.site = site;
            this.random = random;
            for (int number = 1; number <= size; number++) {
                nodes.add(site.node(number + "-of-" + size, number, "256Mi"));
            }
            victim = nodes.get(random.nextInt(size));
            model = new Model(TABLES, random.split());
        }

        void run() throws IOException {
            for (Flip flip : fill()) {
                runCase(flip.kind(), flip.toString(), () -> flipAndStart(flip));
            }
            runCase(WHILE_RUNNING, WHILE_RUNNING, this::flipWhileRunning);
        }

        private List<Flip> fill() throws IOException {
            startAll();
            ByteBuffer earlier;
            ByteBuffer last;
            try (Client client = victim.connect()) {
                model.create(client, nodes.size());
                for (int i = 0; i < FLUSHES; i++) {
                    model.change(client, CHANGES_IN_A_FLUSH);
                    nodes.forEach(node -> node.admin().flush());
                }
                victim.admin().awaitRest();
                model.change(client, CHANGES_IN_THE_LOG / 2);
                earlier = model.writeLandmark(client);
                model.change(client, CHANGES_IN_THE_LOG / 2);
                last = model.writeLandmark(client);
            }
            // Until the log has been idle for a moment, damage to its last write cannot be told from a torn one.
            Stopwatch.pause(1);
            nodes.forEach(Node::kill);
            for (Node node : nodes) {
                Folders.copy(node.data(), soundCopy(node));
            }
            return Flip.ofEachKind(victim.data(), earlier, last, random);
        }

        private void runCase(String kind, String title, Case part) throws IOException {
            if (!only.matcher(kind).find()) {
                return;
            }
            cases++;
            for (Node node : nodes) {
                Folders.delete(node.data());
                Folders.copy(soundCopy(node), node.data());
            }
            attempt("%s on %s of %d".formatted(title, victim, nodes.size()), part);
            site.clear();
        }

        private void flipAndStart(Flip flip) throws IOException {
            flip.apply();
            if (nodes.size() > 1) {
                startAll();
                say("%s: %s", flip, awaitHealing());
                return;
            }
            victim.launch();
            if (victim.comesUp()) {
                say("%s: %s", flip, checkAlone(flip));
            } else if (flip.isNamedIn(victim.lastWords())) {
                say("%s: the node refuses to start, and names the file", flip);
            } else {
                throw new Violation("the node ends without naming the file: %s", victim.lastWords());
            }
        }

        private void flipWhileRunning() throws IOException {
            startAll();
            victim.admin().awaitRest();
            Flip flip = Flip.inSsTableData(WHILE_RUNNING, victim.data(), random);
            flip.apply();
            boolean reported =
                    victim.admin().verify().stream().map(Damage::cause).anyMatch(flip::isNamedIn);
            // With replicas, the range may have been refilled by the time that verify answers.
            if (!reported && !(nodes.size() > 1 && victim.output().stream().anyMatch(flip::isNamedIn))) {
                throw new Violation("verify does not report %s", flip);
            }
            say("%s: verify finds it; %s", flip, nodes.size() > 1 ? awaitHealing() : checkAlone(flip));
        }

        /** A node that has lost data must still know so after a kill, and serve again once it is told to give it up. */
        private String checkAlone(Flip flip) {
            int failed = countFailedReads(flip);
            victim.kill();
            victim.launch();
            int failedLater = countFailedReads(flip);
            if (failed + failedLater == 0) {
                return "every read is right";
            }
            if (victim.admin().scrub().isEmpty() && failedLater > 0) {
                throw new Violation("reads fail, but scrub finds nothing to give up");
            }
            try (Client client = victim.connect()) {
                model.checkReadable(client);
            }
            return "%d reads fail and name the file (%d after a restart) until a scrub; the others are right"
                    .formatted(failed, failedLater);
        }

        private int countFailedReads(Flip flip) {
            List<Reply> failures = new ArrayList<>();
            try (Client client = victim.connect()) {
                model.check(client, DefaultConsistencyLevel.ONE, 1, failures::add);
            }
            for (Reply failure : failures) {
                if (!(failure instanceof Reply.Refused refused && flip.isNamedIn(refused.message()))) {
                    throw new Violation("a read fails without naming the file: %s", failure);
                }
            }
            return failures.size();
        }

        private String awaitHealing() {
            var watch = Stopwatch.start();
            List<Node> others =
                    nodes.stream().filter(node -> !node.equals(victim)).toList();
            double healed;
            try (Client client = victim.connect();
                    Client other = others.getFirst().connect()) {
                List<Damage> damage;
                do {
                    // ONE comes first, since a read at QUORUM would repair what it finds.
                    for (var level : List.of(DefaultConsistencyLevel.ONE, DefaultConsistencyLevel.QUORUM)) {
                        model.check(client, level, 1);
                        model.check(other, level, 0.1);
                    }
                    damage = victim.admin().verify();
                } while (!damage.isEmpty() && watch.seconds() < SECONDS_TO_HEAL);
                if (!damage.isEmpty()) {
                    throw new Violation("not healed after %d s: %s", SECONDS_TO_HEAL, damage);
                }
                healed = watch.seconds();
                others.forEach(Node::kill);
                checkHealed(client, "alone");
            }
            victim.kill();
            try (Client client = victim.start()) {
                checkHealed(client, "alone and restarted");
            }
            return "every read is right, no damage is left after %.1f s, and the node alone has every row"
                    .formatted(healed);
        }

        private void checkHealed(Client client, String state) {
            try {
                model.check(client, DefaultConsistencyLevel.ONE, 1);
            } catch (Violation violation) {
                throw new Violation("when the healed node is %s, %s", state, violation.getMessage());
            }
        }

        private void startAll() {
            nodes.forEach(Node::launch);
            nodes.forEach(Node::awaitUp);
            nodes.forEach(node -> node.admin().awaitMembers(nodes.size()));
        }

        private Path soundCopy(Node node) {
            return node.data().resolveSibling(node.data().getFileName() + ".sound");
        }
    }
}
