package dev.ringfort.storage.compaction;

import java.util.Comparator;
import java.util.List;

/** Merges runs once there are several of about one size, so each byte is rewritten once for every fourfold growth. */
public final class SizeTiered {
    private static final int FEWEST_RUNS = 4;
    private static final int MOST_RUNS = 32;

    /** Runs up to this size count as alike. */
    private static final long SMALL_BYTES = 64 << 10;

    private SizeTiered() {}

    /** The runs to merge next, which are the smallest that are due, or none. */
    public static List<Run> choose(List<Run> runs) {
        if (runs.size() < FEWEST_RUNS) {
            return List.of();
        }
        List<Run> bySize =
                runs.stream().sorted(Comparator.comparingLong(Run::bytes)).toList();
        for (int first = 0; first + FEWEST_RUNS <= bySize.size(); first++) {
            long largest = Math.max(SMALL_BYTES, 3 * bySize.get(first).bytes());
            List<Run> tier = bySize.stream()
                    .skip(first)
                    .takeWhile(run -> run.bytes() <= largest)
                    .limit(MOST_RUNS)
                    .toList();
            if (tier.size() >= FEWEST_RUNS) {
                return tier;
            }
        }
        return List.of();
    }
}
