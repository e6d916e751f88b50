package dev.ringfort.cluster.access;

/** The kinds of right. They are stored by their place, so a new one goes last. */
public enum Permission {
    CREATE,
    ALTER,
    DROP,
    SELECT,
    MODIFY,
    AUTHORIZE,
    DESCRIBE
}
