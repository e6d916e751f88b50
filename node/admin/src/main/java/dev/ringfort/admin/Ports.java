package dev.ringfort.admin;

/** The ports on which a node listens by default. */
public final class Ports {
    public static final int CQL = 9042;
    public static final int INTERNODE = 7000;
    public static final int ADMIN = 7080;

    /** Serves {@link AdminApi#METRICS}, {@link AdminApi#LIVE} and {@link AdminApi#READY}. */
    public static final int METRICS = 9180;

    private Ports() {}
}
