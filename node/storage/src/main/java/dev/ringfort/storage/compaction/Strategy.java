package dev.ringfort.storage.compaction;

import dev.ringfort.core.schema.OptionMap;
import dev.ringfort.core.schema.TableOptions;
import dev.ringfort.storage.sstable.Contents;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Chooses the runs to merge. Cassandra's four strategies are settings of this one.
 *
 * <p>Runs are merged only within a <i>group</i>: they are all repaired or all not, and lie in one time window.
 */
public final class Strategy {
    /** The size of a typical flush, from which the unified strategy counts its levels. */
    private static final double FLUSH_BYTES = 16 << 20;

    private static final double SMALL_BYTES = 64 << 10;
    private static final double UNBOUNDED = 0x1p60;
    private static final int MOST_RUNS = 64;

    private record Group(boolean repaired, long window) {}

    private final boolean enabled;
    private final List<Tier> tiers;
    private final double firstTierBytes;

    /** Runs up to this size count as alike. */
    private final double smallBytes;

    private final int mostRuns;

    /** In the unit of the table's timestamps; zero for no windows. */
    private final long window;

    private final long fileBytes;
    private final double deadShareToSweep;
    private final long secondsBetweenSweeps;

    public Strategy(TableOptions options) {
        OptionMap given = options.map("compaction");
        String kind = given.className("SizeTieredCompactionStrategy").replace("CompactionStrategy", "");
        enabled = !given.is("enabled", "false");
        tiers = tiers(kind, given);
        firstTierBytes = given.number("flush_size_override", FLUSH_BYTES, 1 << 20, UNBOUNDED);
        smallBytes = kind.equals("Unified") ? SMALL_BYTES : given.number("min_sstable_size", SMALL_BYTES, 1, UNBOUNDED);
        double most = given.number("max_sstables_to_compact", 0, 0, MOST_RUNS);
        mostRuns = (int) (most >= 2 ? most : given.number("max_threshold", 32, 2, MOST_RUNS));
        window = kind.equals("TimeWindow") ? window(given) : 0;
        fileBytes = (long) Math.min(
                given.number("sstable_size_in_mb", UNBOUNDED, 1, UNBOUNDED) * (1 << 20),
                given.number("target_sstable_size", UNBOUNDED, 1 << 20, UNBOUNDED));
        // A window is going to be dropped whole, so by default it is not rewritten as it expires.
        boolean sweeps = window == 0 || given.has("tombstone_threshold") || given.has("tombstone_compaction_interval");
        deadShareToSweep = sweeps ? given.number("tombstone_threshold", 0.2, 0, 1) : 1;
        secondsBetweenSweeps = (long) given.number("tombstone_compaction_interval", 86_400, 0, UNBOUNDED);
    }

    /** Whether anything is to happen unasked. */
    public boolean isEnabled() {
        return enabled;
    }

    public long fileBytes() {
        return fileBytes;
    }

    public long secondsBetweenSweeps() {
        return secondsBetweenSweeps;
    }

    public List<List<Run>> groups(List<Run> runs) {
        return List.copyOf(grouped(runs).values());
    }

    /** The merges that are due, which share no run. A window that is no longer the newest becomes one run. */
    public List<List<Run>> due(List<Run> runs) {
        if (!enabled || runs.size() < 2) {
            return List.of();
        }
        Map<Group, List<Run>> groups = grouped(runs);
        long newest = groups.keySet().stream().mapToLong(Group::window).max().orElseThrow();
        List<List<Run>> merges = new ArrayList<>();
        groups.forEach((group, members) -> merges.addAll(tiersAmong(members, group.window() < newest)));
        return merges;
    }

    /** The groups in which so much may be purged that it is worth merging them whole. */
    public List<List<Run>> sweeps(List<Run> runs, long purgeBefore) {
        return groups(runs).stream()
                .filter(group -> group.getFirst().repaired())
                .filter(group -> sum(group, contents -> contents.itemsDeadBefore(purgeBefore))
                        > deadShareToSweep * sum(group, contents -> (double) contents.items()))
                .toList();
    }

    private List<List<Run>> tiersAmong(List<Run> group, boolean closed) {
        List<Run> bySize =
                group.stream().sorted(Comparator.comparingLong(Run::bytes)).toList();
        List<List<Run>> merges = new ArrayList<>();
        for (int first = 0; first < bySize.size(); ) {
            double smallest = (double) bySize.get(first).bytes();
            Tier tier = closed ? new Tier(2, UNBOUNDED, 2) : tierOf(smallest);
            double largest = Math.max(smallBytes, tier.spread() * Math.max(1, smallest));
            List<Run> alike = bySize.subList(first, Math.min(bySize.size(), first + mostRuns)).stream()
                    .takeWhile(run -> (double) run.bytes() <= largest)
                    .toList();
            boolean enough = alike.size() >= Math.min(mostRuns, tier.fewest());
            if (enough) {
                merges.add(alike);
            }
            first += enough ? alike.size() : 1;
        }
        return merges;
    }

    private Tier tierOf(double bytes) {
        double bound = firstTierBytes;
        for (Tier tier : tiers) {
            bound *= tier.growth();
            if (bytes < bound) {
                return tier;
            }
        }
        return tiers.getLast();
    }

    private Map<Group, List<Run>> grouped(List<Run> runs) {
        return runs.stream()
                .collect(Collectors.groupingBy(
                        run -> new Group(
                                run.repaired(), window == 0 ? 0 : Math.floorDiv(run.newestTimestamp(), window)),
                        LinkedHashMap::new,
                        Collectors.toList()));
    }

    private static double sum(List<Run> runs, Function<Contents, Double> count) {
        return runs.stream()
                .flatMap(run -> run.pieces().stream())
                .mapToDouble(piece -> piece.share() * count.apply(piece.file().contents()))
                .sum();
    }

    private static List<Tier> tiers(String kind, OptionMap given) {
        return switch (kind) {
            case "Leveled" -> List.of(Tier.leveled((int) given.number("fanout_size", 10, 2, 1000)));
            case "Unified" ->
                Stream.of(given.word("scaling_parameters", "T4").split(",", 0))
                        .map(String::strip)
                        .map(Tier::parse)
                        .toList();
            default -> {
                int fewest = (int) given.number("min_threshold", 4, 2, MOST_RUNS);
                double spread = given.number("bucket_high", 1.5, 1, 100) / given.number("bucket_low", 0.5, 0.01, 1);
                yield List.of(new Tier(fewest, Math.max(1.5, spread), fewest));
            }
        };
    }

    private static long window(OptionMap given) {
        return TimeUnit.valueOf(given.word("timestamp_resolution", "MICROSECONDS"))
                .convert(
                        (long) given.number("compaction_window_size", 1, 1, Integer.MAX_VALUE),
                        TimeUnit.valueOf(given.word("compaction_window_unit", "DAYS")));
    }
}
