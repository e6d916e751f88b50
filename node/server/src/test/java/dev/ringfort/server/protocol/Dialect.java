package dev.ringfort.server.protocol;

/** The four ways in which a client can talk to a node. */
enum Dialect {
    V4(4, false),
    V4_LZ4(4, true),
    V5(5, false),
    V5_LZ4(5, true);

    final int version;
    final boolean compressed;

    Dialect(int version, boolean compressed) {
        this.version = version;
        this.compressed = compressed;
    }
}
