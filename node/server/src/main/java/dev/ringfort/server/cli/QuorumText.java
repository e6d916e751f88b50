package dev.ringfort.server.cli;

import dev.ringfort.admin.MetadataRecovery;
import dev.ringfort.admin.Ring;
import dev.ringfort.server.shell.Printable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** What the admin verbs say of the metadata's voters. */
final class QuorumText {
    private QuorumText() {}

    /** These lines follow the status table, whose columns scripts rely on. */
    static List<String> status(Ring ring) {
        List<String> voters = ring.members().stream()
                .filter(Ring.Member::voter)
                .map(voter -> name(voter) + (voter.up() ? "" : " (down)"))
                .sorted()
                .toList();
        String first = "Metadata: epoch %s, voters %s"
                .formatted(ring.epoch(), voters.isEmpty() ? "unknown (none answers)" : String.join(", ", voters));
        return ring.hasQuorum()
                ? List.of(first)
                : List.of(
                        first,
                        "The voters' quorum is down, so the schema cannot change and no node can join. Reads and writes go on.",
                        "Start the voters that are down. Only if they are lost for good, run `ringfort admin recover-metadata`.");
    }

    static List<String> account(MetadataRecovery recovery) {
        Ring ring = recovery.ring();
        Predicate<Ring.Member> survived = member -> recovery.survivors().contains(member.hostId());
        Predicate<Ring.Member> lost = member -> recovery.lostVoters().contains(member.hostId());
        List<String> lines = new ArrayList<>();
        lines.add("Formed generation %d of the metadata from the newest copy: epoch %s, on %s."
                .formatted(recovery.generation(), recovery.base(), name(ring, recovery.source())));
        lines.add("Took part:    " + names(ring, survived));
        lines.add("New voters:   " + names(ring, Ring.Member::voter));
        lines.add("Lost voters:  "
                + (recovery.lostVoters().isEmpty() ? "not known to the survivors" : names(ring, lost)));
        lines.add("Also absent:  " + names(ring, survived.or(lost).negate()));
        lines.add("");
        lines.add(
                "The schema can change again. Absent members stay in the ring, as down, until `removenode` names them.");
        lines.add(
                "If an old voter returns, it is refused and stops. Any other member rejoins by itself, unless it has");
        lines.add("changes to the metadata that this generation lacks.");
        if (recovery.moving()) {
            lines.add(
                    "Data was moving to other replicas. That goes on, but waits while one of those replicas is down.");
        }
        return lines;
    }

    private static String names(Ring ring, Predicate<Ring.Member> which) {
        String names = ring.members().stream()
                .filter(which)
                .map(QuorumText::name)
                .sorted()
                .collect(Collectors.joining(", "));
        return names.isEmpty() ? "none" : names;
    }

    private static String name(Ring ring, UUID node) {
        return ring.members().stream()
                .filter(member -> member.hostId().equals(node))
                .map(QuorumText::name)
                .findFirst()
                .orElse(node.toString());
    }

    private static String name(Ring.Member member) {
        return Printable.of(
                Objects.requireNonNullElse(member.address(), member.hostId().toString()));
    }
}
