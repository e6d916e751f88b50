package dev.ringfort.cluster.sim.model;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/**
 * Checks the transactions on one list for linearizability. Each answer shows the whole list, and so the order of all appends
 * before it; no search is needed.
 */
public final class ListHistory {
    /** What was certain when a request began: so many appends had been shown, and these could no longer be retried. */
    public record Start(int length, Set<Integer> over) {}

    private final String name;
    private final Map<Integer, BooleanSupplier> unanswered = new HashMap<>();
    private final Map<Integer, String> ruledOut = new HashMap<>();
    private final Map<Integer, List<Integer>> firstOutcomes = new HashMap<>();
    private final List<Integer> keyed = new ArrayList<>();
    private List<Integer> longest = List.of();

    public ListHistory(String name) {
        this.name = name;
    }

    public Start start() {
        return new Start(
                longest.size(),
                unanswered.keySet().stream()
                        .filter(number -> unanswered.get(number).getAsBoolean())
                        .collect(Collectors.toSet()));
    }

    /** For an append without a key. It is over once it has failed or its coordinator has died. */
    public void sent(int number, BooleanSupplier isOver) {
        unanswered.put(number, isOver);
    }

    /** The appends that have a key, and may be retried. */
    public List<Integer> keyed() {
        return keyed;
    }

    public void unavailable(int number) {
        ruledOut.put(number, "its client was told Unavailable");
        requireNoneRuledOut();
    }

    /** For a read, or an append that is no retry. */
    public void shown(List<Integer> list, int appended, Start start) {
        if (list.size() - (appended == 0 ? 0 : 1) < start.length()) {
            throw new Violation(
                    "%s is not linearizable: %s misses some of %s, which were seen before it was asked for",
                    name, list, longest.subList(0, start.length()));
        }
        start.over().stream()
                .filter(number -> !list.contains(number))
                .forEach(number -> ruledOut.putIfAbsent(number, "it had failed, and a later transaction saw " + list));
        start.over().forEach(unanswered::remove);
        shownAgain(list, appended);
    }

    /** For a retry, which may get the outcome of long ago. */
    public void shownAgain(List<Integer> list, int appended) {
        int common = Math.min(list.size(), longest.size());
        if (!list.subList(0, common).equals(longest.subList(0, common))) {
            throw new Violation("%s is not linearizable: it has been both %s and %s", name, longest, list);
        }
        if (Set.copyOf(list).size() < list.size()) {
            throw new Violation("an append to %s took effect twice: %s", name, list);
        }
        if (appended != 0
                && (list.getLast() != appended
                        || !firstOutcomes.computeIfAbsent(appended, _ -> list).equals(list))) {
            throw new Violation("the append of %d to %s was answered with %s", appended, name, list);
        }
        longest = list.size() > common ? list : longest;
        requireNoneRuledOut();
    }

    public int length() {
        return longest.size();
    }

    private void requireNoneRuledOut() {
        longest.stream().filter(ruledOut::containsKey).findFirst().ifPresent(number -> {
            throw new Violation("%d has surfaced in %s, though %s", number, name, ruledOut.get(number));
        });
    }
}
