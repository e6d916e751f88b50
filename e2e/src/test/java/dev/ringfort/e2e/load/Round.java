package dev.ringfort.e2e.load;

import java.util.ArrayList;
import java.util.List;
import org.HdrHistogram.Histogram;

/** The answers to one run of requests. For one thread. */
public final class Round {
    private static final int MOST_COMPLAINTS = 3;

    private final long start = System.nanoTime();
    private final Histogram micros = new Histogram(3);
    private final List<String> complaints = new ArrayList<>();
    private long lastAnswer = start;
    private long wrong;

    public long answers() {
        return micros.getTotalCount();
    }

    public double perSecond() {
        return answers() * 1e9 / (lastAnswer - start);
    }

    public double millisecondsAt(double percentile) {
        return micros.getValueAtPercentile(percentile) / 1e3;
    }

    /** Errors count too. */
    public long wrong() {
        return wrong;
    }

    /** Of the first few that were wrong. */
    public List<String> complaints() {
        return List.copyOf(complaints);
    }

    long start() {
        return start;
    }

    long lastAnswer() {
        return lastAnswer;
    }

    void answered(Request request, long now) {
        lastAnswer = now;
        micros.recordValue((now - request.due()) / 1000);
    }

    void complain(Request request, String fault) {
        if (wrong++ < MOST_COMPLAINTS) {
            complaints.add("%s of row %d: %s".formatted(request.operation(), request.row(), fault));
        }
    }
}
