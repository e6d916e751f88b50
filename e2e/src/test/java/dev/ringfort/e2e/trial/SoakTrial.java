package dev.ringfort.e2e.trial;

import java.io.IOException;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SplittableRandom;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** One node stays up throughout, so that its leaks add up. The first third of the time is for caches and compilers. */
@Command(name = "soak", description = "A mixed load with restarts: memory, descriptors and disk use stay flat.")
final class SoakTrial extends Trial {
    private static final int LAPS = 15;
    private static final int SAMPLES_IN_A_LAP = 4;

    @Option(names = "--minutes", description = "How long the load runs. A node is restarted 15 times in it.")
    private double minutes = 30;

    @Option(names = "--per-second", description = "Requests in a second, at most.")
    private int perSecond = 500;

    private final Map<Node, Trend> trends = new LinkedHashMap<>();

    @Override
    void checkOptions() {
        require(minutes > 0 && perSecond > 0, "--minutes and --per-second must be more than 0");
    }

    @Override
    void run(Site site, SplittableRandom random) throws IOException {
        Replicas all = Replicas.three(site, "256Mi");
        Node steady = all.nodes().getFirst();
        all.start(3);
        trends.put(steady, new Trend(EnumSet.allOf(Gauge.class)));
        all.without(steady).nodes().forEach(node -> trends.put(node, new Trend(Gauge.OUTLIVE_A_RESTART)));
        try (var load = new SoakLoad(all.nodes(), random.split())) {
            load.start(perSecond);
            restartInTurn(all, load);
            load.finish();
            say(
                    "%,d requests were answered rightly, with %,d retries and %,d further pages.",
                    load.answers(), load.retries(), load.furtherPages());
        }
        trends.forEach(this::judge);
    }

    private void restartInTurn(Replicas all, SoakLoad load) {
        var watch = Stopwatch.start();
        double lapSeconds = minutes * 60 / LAPS;
        for (int lap = 0; lap < LAPS; lap++) {
            Node node = all.nodes().get(1 + lap % 2);
            if (lap % 4 < 2) {
                node.kill();
            } else {
                node.stop();
            }
            // Long enough to leave hints.
            Stopwatch.pause(lapSeconds / 12);
            node.launch();
            node.awaitUp();
            all.nodes().forEach(each -> each.admin().awaitMembers(3));
            for (int sample = 1; sample <= SAMPLES_IN_A_LAP; sample++) {
                Stopwatch.pause(Math.max(0, lapSeconds * (lap + (double) sample / SAMPLES_IN_A_LAP) - watch.seconds()));
                load.requireRunning();
                trends.forEach((each, trend) -> trend.sample(each));
            }
            Node steady = all.nodes().getFirst();
            say(
                    "%4.1f min, %,d requests: %s has used %.0f s of CPU; %s.",
                    watch.seconds() / 60,
                    load.answers(),
                    steady,
                    steady.cpuSeconds(),
                    trends.get(steady).latest());
        }
    }

    private void judge(Node node, Trend trend) {
        for (Gauge gauge : trend.gauges()) {
            double middle = trend.medianOfThird(gauge, 1);
            double last = trend.medianOfThird(gauge, 2);
            say("%s, %s by thirds: %.1f, %.1f, %.1f", node, gauge, trend.medianOfThird(gauge, 0), middle, last);
            check(gauge.isFlat(middle, last), "on %s, %s grew from %.1f to %.1f", node, gauge, middle, last);
        }
    }
}
