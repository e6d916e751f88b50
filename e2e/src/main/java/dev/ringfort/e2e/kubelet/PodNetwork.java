package dev.ringfort.e2e.kubelet;

import dev.ringfort.e2e.program.Program;

/** A network namespace with one address, routed through the outer namespace. A serial is never used twice. */
record PodNetwork(int serial) implements AutoCloseable {

    static PodNetwork create(int serial) {
        var network = new PodNetwork(serial);
        Program.of("ip", "-batch", "-")
                .reading("""
                netns add %1$s
                link add %1$s up type veth peer name eth0 netns %1$s
                address add %2$s/32 dev %1$s
                route add %3$s dev %1$s
                """.formatted(network.name(), Addresses.HOST, network.address()))
                .run();
        Program.of("ip", "-netns", network.name(), "-batch", "-")
                .reading("""
                link set lo up
                link set eth0 up
                address add %s/32 dev eth0
                route add default via %s dev eth0 onlink
                """.formatted(network.address(), Addresses.HOST))
                .run();
        return network;
    }

    String address() {
        return Addresses.ofPod(serial);
    }

    Program enter() {
        return Program.of("nsenter", "--net=/run/netns/" + name());
    }

    @Override
    public void close() {
        Program.of("ip", "-batch", "-")
                .reading("link delete %1$s\nnetns delete %1$s\n".formatted(name()))
                .run();
    }

    private String name() {
        return "pod" + serial;
    }
}
