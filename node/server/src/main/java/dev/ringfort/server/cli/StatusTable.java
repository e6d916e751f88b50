package dev.ringfort.server.cli;

import dev.ringfort.admin.Ring;
import dev.ringfort.server.shell.Printable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The ring in the layout of {@code nodetool status}, which people and their scripts already know. */
final class StatusTable {

    /** Among addresses that differ in their last number, this is the order of that number. */
    private static final Comparator<String> ADDRESS_ORDER =
            Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder());

    private static final int USUAL_PURGE_LAG_SECONDS = 300;

    private StatusTable() {}

    /** The shares are {@code effective} if they count the copies of one keyspace rather than tokens. */
    static List<String> lines(Ring ring, boolean effective) {
        Map<String, List<Ring.Member>> datacenters = ring.members().stream()
                .sorted(Comparator.comparing(StatusTable::address, ADDRESS_ORDER))
                .collect(Collectors.groupingBy(Ring.Member::datacenter, TreeMap::new, Collectors.toList()));
        List<String> lines = new ArrayList<>();
        datacenters.forEach((name, members) -> {
            lines.addAll(heading(name));
            lines.addAll(List.of("Status=Up/Down", "|/ State=Normal/Leaving/Joining/Moving"));
            List<List<String>> rows = new ArrayList<>();
            rows.add(List.of(
                    "--", "Address", "Load", "Tokens", effective ? "Owns (effective)" : "Owns", "Host ID", "Rack"));
            members.forEach(member -> rows.add(row(member)));
            lines.addAll(Columns.aligned(rows));
            lines.add("");
        });
        ring.members().stream()
                .filter(member -> member.state() == Ring.Member.State.NORMAL)
                .filter(member -> !member.up() || member.purgeLagSeconds() > USUAL_PURGE_LAG_SECONDS)
                .forEach(member -> lines.add(holdsBack(member)));
        return lines;
    }

    private static String holdsBack(Ring.Member member) {
        String node = "Node %s (%s)".formatted(address(member), member.hostId());
        return member.up()
                ? "%s holds back the purging of tombstones by %d minutes: it has hints or batches that some replica does not take."
                        .formatted(node, member.purgeLagSeconds() / 60)
                : node + " is down, and holds back the purging of tombstones until it returns or is removed.";
    }

    static List<String> heading(String datacenter) {
        String title = "Datacenter: " + Printable.of(datacenter);
        return List.of(title, "=".repeat(title.length()));
    }

    static String state(Ring.Member member) {
        return switch (member.state()) {
            case WAITING, JOINING -> "Joining";
            case NORMAL -> "Normal";
            case LEAVING, LOST -> "Leaving";
        };
    }

    private static List<String> row(Ring.Member member) {
        return List.of(
                (member.up() ? "U" : "D") + state(member).charAt(0),
                address(member),
                Columns.size(member.bytesOnDisk()),
                String.valueOf(member.tokens()),
                Columns.percent(member.share()),
                member.hostId().toString(),
                Printable.of(member.rack()));
    }

    static String address(Ring.Member member) {
        return Printable.of(Objects.requireNonNullElse(member.address(), "?"));
    }
}
