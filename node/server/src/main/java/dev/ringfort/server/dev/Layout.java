package dev.ringfort.server.dev;

import dev.ringfort.cluster.identity.Location;
import dev.ringfort.cluster.node.NodeSettings;
import dev.ringfort.core.port.LocalDisk;
import dev.ringfort.core.port.SealedFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Where each node of a local cluster is, in the order of their addresses. */
public record Layout(List<Location> nodes) {
    public static final Layout DEFAULT = parse(NodeSettings.DEFAULT_DATACENTER + ":3");

    private static final int MOST_NODES = 32;

    public Layout {
        nodes = List.copyOf(nodes);
    }

    /** Reads {@code dc_east:3,dc_west:3}, or throws an {@link IllegalArgumentException} that says what is wrong. */
    public static Layout parse(String text) {
        List<Location> nodes = new ArrayList<>();
        for (String part : text.split(",", -1)) {
            Matcher datacenter =
                    Pattern.compile("([\\w.-]+)\\s*:\\s*0*([1-9]\\d{0,5})").matcher(part.strip());
            if (!datacenter.matches()) {
                throw new IllegalArgumentException(
                        "'" + part + "' is not a datacenter and its number of nodes, as in dc_east:3,dc_west:3");
            }
            var location = new Location(datacenter.group(1), NodeSettings.DEFAULT_RACK);
            if (nodes.contains(location)) {
                throw new IllegalArgumentException("the datacenter " + location.datacenter() + " is named twice");
            }
            nodes.addAll(Collections.nCopies(Integer.parseInt(datacenter.group(2)), location));
            if (nodes.size() > MOST_NODES) {
                throw new IllegalArgumentException("a local cluster has at most " + MOST_NODES + " nodes");
            }
        }
        return new Layout(nodes);
    }

    /** The layout of the local cluster in a folder, if there is one. */
    public static Optional<Layout> storedIn(Path folder) {
        return file(folder).read(in -> new Layout(in.list(Location::decode)));
    }

    void storeIn(Path folder) {
        file(folder).write(out -> out.list(nodes, Location::encode));
    }

    /** As {@link #parse} reads it. */
    @Override
    public String toString() {
        return nodes.stream()
                .collect(Collectors.groupingBy(Location::datacenter, LinkedHashMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(datacenter -> datacenter.getKey() + ":" + datacenter.getValue())
                .collect(Collectors.joining(","));
    }

    static SealedFile file(Path folder) {
        return new SealedFile(new LocalDisk(), folder.resolve("layout"), "local cluster layout", 1);
    }
}
