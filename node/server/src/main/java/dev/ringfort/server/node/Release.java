package dev.ringfort.server.node;

import java.util.Objects;

/** Which Ringfort this is. */
public final class Release {
    /** From the jar's manifest; classes that run outside a jar have none. */
    public static final String VERSION =
            Objects.requireNonNullElse(Release.class.getPackage().getImplementationVersion(), "unpackaged");

    private Release() {}
}
