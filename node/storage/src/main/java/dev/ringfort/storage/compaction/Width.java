package dev.ringfort.storage.compaction;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Keeps a merge within the heap. It holds one block of each input, and a row that it writes can be as large as those
 * together, so no file ever gets a row past this size either.
 */
public record Width(long mostBytes) {
    private static final int MOST_RUNS = 64;

    /** As many of the runs as can be merged at once; at least one. */
    public List<Run> fitting(List<Run> runs) {
        List<Run> fitting = new ArrayList<>();
        long bytes = 0;
        for (Run run : runs.stream()
                .sorted(Comparator.comparingLong(Run::largestBlock))
                .limit(MOST_RUNS)
                .toList()) {
            bytes += run.largestBlock();
            if (bytes <= mostBytes || fitting.isEmpty()) {
                fitting.add(run);
            }
        }
        return fitting;
    }

    /** The merges cut down to what fits, without those of which that leaves one run. */
    public List<List<Run>> narrowed(List<List<Run>> merges) {
        return merges.stream()
                .map(this::fitting)
                .filter(runs -> runs.size() > 1)
                .toList();
    }
}
