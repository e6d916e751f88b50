package dev.ringfort.e2e.trial;

import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import dev.ringfort.admin.Damage;
import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** SIGKILL under load, round after round, on one data folder. */
@Command(
        name = "kills",
        description = "Kills a node under load: no acknowledged write is lost, and nothing deleted returns.")
final class KillsTrial extends Trial {
    private static final int TABLES = 16;
    private static final double MOST_SECONDS_OF_LOAD = 1.8;
    private static final double MOST_SECONDS_AFTER_COMMAND = 0.25;
    private static final double SHARE_READ_BY_KEY = 0.05;
    private static final int ROUNDS_BETWEEN_REPORTS = 10;

    /** When the signal comes. Every round has a kill under load; one at the start comes on top of that. */
    private enum Moment {
        UNDER_LOAD,
        AFTER_FLUSH_REQUEST,
        AFTER_COMPACT_REQUEST,
        DURING_START
    }

    @Option(names = "--rounds", description = "How often to load, kill, restart and check.")
    private int rounds = 200;

    private final Map<Moment, Integer> kills = new EnumMap<>(Moment.class);
    private int round;
    private double secondsToStart;
    private long turnedAway;

    @Override
    void checkOptions() {
        require(rounds > 0, "--rounds must be 1 or more");
    }

    @Override
    void run(Site site, SplittableRandom random) throws IOException {
        Node node = site.node("node", 1, "256Mi");
        var model = new Model(TABLES, random.split());
        try (Client client = node.start()) {
            model.create(client, 1);
            loadAndKill(node, client, model, random);
        }
        try {
            for (round = 1; round <= rounds; round++) {
                restartAndCheck(node, model, random);
            }
        } catch (Violation violation) {
            throw new Violation("after round %d, %s", round, violation.getMessage());
        }
        say("Kills: %s.", kills);
        say(
                "Changes: %,d acknowledged, %,d in flight at a kill, %,d timed out or refused as overload.",
                model.acknowledged(), model.changes() - model.acknowledged() - turnedAway, turnedAway);
        check(model.acknowledged() > 0, "no write was acknowledged");
        List<Damage> damage = node.admin().verify();
        check(damage.isEmpty(), "the kills have left damage: %s", damage);
    }

    /** Checks one round, and goes on to the next on the same process. */
    private void restartAndCheck(Node node, Model model, SplittableRandom random) {
        if (round > 1 && random.nextInt(5) == 0) {
            node.launch();
            // The first half of a start is the JVM's own, and touches no data.
            Stopwatch.pause(secondsToStart * random.nextDouble(0.5, 1));
            kill(node, Moment.DURING_START);
        }
        var watch = Stopwatch.start();
        try (Client client = node.start()) {
            secondsToStart = watch.seconds();
            model.check(client, DefaultConsistencyLevel.ONE, SHARE_READ_BY_KEY);
            if (round % ROUNDS_BETWEEN_REPORTS == 0) {
                say(
                        "Round %d: %,d changes acknowledged so far; the last start took %.1f s.",
                        round, model.acknowledged(), secondsToStart);
            }
            if (round < rounds) {
                loadAndKill(node, client, model, random);
            }
        }
    }

    private void loadAndKill(Node node, Client client, Model model, SplittableRandom random) {
        Moment moment = switch (random.nextInt(6)) {
            case 0, 1 -> Moment.AFTER_FLUSH_REQUEST;
            case 2 -> Moment.AFTER_COMPACT_REQUEST;
            default -> Moment.UNDER_LOAD;
        };
        load(client, model, random.nextDouble(MOST_SECONDS_OF_LOAD));
        CompletableFuture<Void> command = CompletableFuture.completedFuture(null);
        if (moment != Moment.UNDER_LOAD) {
            command = CompletableFuture.runAsync(
                    moment == Moment.AFTER_FLUSH_REQUEST ? node.admin()::flush : node.admin()::compact,
                    Thread::startVirtualThread);
            load(client, model, random.nextDouble(MOST_SECONDS_AFTER_COMMAND));
        }
        if (command.isCompletedExceptionally()) {
            throw new Violation("%s", command.exceptionNow().getMessage());
        }
        kill(node, moment);
        client.drain();
        // The kill may have cut the command off. It must have ended before there is a new process for it to reach.
        command.exceptionally(_ -> null).join();
    }

    private void load(Client client, Model model, double seconds) {
        var watch = Stopwatch.start();
        while (watch.seconds() < seconds) {
            model.change(client, reply -> {
                if (reply instanceof Reply.Refused refused) {
                    if (!refused.isFromLoad()) {
                        throw new Violation("a write got %s", refused);
                    }
                    turnedAway++;
                }
            });
        }
    }

    private void kill(Node node, Moment moment) {
        node.kill();
        kills.merge(moment, 1, Integer::sum);
    }
}
