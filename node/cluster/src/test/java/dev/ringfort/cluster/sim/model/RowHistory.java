package dev.ringfort.cluster.sim.model;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Every change that was ever sent for one row, and the answers that vouch for them. The highest timestamp wins. */
public final class RowHistory {
    private record Step(Change change, boolean deletes) {}

    private final String name;
    private final NavigableMap<Long, Step> steps = new TreeMap<>();
    private final List<Witness> witnesses = new ArrayList<>();

    RowHistory(String name) {
        this.name = name;
    }

    /** Notes that a read showed the version, which some request that was not refused must have made. */
    public void shown(Version version) {
        if (!version.equals(Version.NOTHING)) {
            Step step = steps.get(version.timestamp());
            if (step == null || step.deletes() == version.live()) {
                throw new Violation("%s shows %s, which nobody sent for it", name, version);
            }
            step.change().seen();
        }
    }

    /** Whether a replica that once had the timestamp may show this. A delete may have been purged, and show nothing. */
    public boolean allows(Version version, long timestamp) {
        return version.timestamp() >= timestamp
                || (!version.live()
                        && steps.tailMap(timestamp, true).values().stream()
                                .anyMatch(
                                        step -> step.deletes() && !step.change().wasRefused()));
    }

    public boolean wasHeldBySeveral() {
        return witnesses.stream().anyMatch(witness -> witness.timestamp() > 0 && witness.copies() > 1);
    }

    public boolean isDelete(long timestamp) {
        return steps.get(timestamp).deletes();
    }

    /** All that it may show by now. */
    public Stream<Version> versions() {
        return Stream.concat(
                Stream.of(Version.NOTHING),
                steps.values().stream()
                        .filter(step -> !step.change().wasRefused())
                        .map(step -> new Version(step.change().timestamp(), !step.deletes())));
    }

    /** One of the binding witnesses that the version contradicts, if there is any. */
    public Optional<Witness> contradicted(Version version, Predicate<Witness> binding) {
        for (Witness witness : witnesses) {
            if (!allows(version, witness.timestamp()) && binding.test(witness)) {
                return Optional.of(witness);
            }
        }
        return Optional.empty();
    }

    void add(Change change, boolean deletes) {
        steps.put(change.timestamp(), new Step(change, deletes));
    }

    void add(Witness witness) {
        for (Witness earlier : witnesses.reversed()) {
            if (earlier.timestamp() == witness.timestamp()
                    && earlier.copies() >= witness.copies()
                    && earlier.level().equals(witness.level())) {
                return;
            }
        }
        witnesses.add(witness);
    }

    @Override
    public String toString() {
        return name;
    }
}
