package dev.ringfort.e2e.kubelet;

/** The plan of the outer network. The script e2e/local/cluster sets up the first three. */
final class Addresses {
    /** The API server's, and also that of every node, since they all are this machine. */
    static final String HOST = "10.96.0.1";

    static final String DNS = "10.96.0.10";
    static final String SERVICE_RANGE = "10.96.0.0/16";
    static final String DOMAIN = "cluster.local";
    static final int KUBELET_PORT = 10250;

    private static final int PER_SUBNET = 250;

    private Addresses() {}

    static String ofPod(int serial) {
        return "10.244.%d.%d".formatted(serial / PER_SUBNET, 1 + serial % PER_SUBNET);
    }
}
