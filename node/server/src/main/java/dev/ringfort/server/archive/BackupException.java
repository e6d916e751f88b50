package dev.ringfort.server.archive;

import com.google.errorprone.annotations.FormatMethod;

/** Why a backup or a restore cannot go on, in words for the user that hold no secret. */
public final class BackupException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private enum Kind {
        REFUSAL,
        PASSING,
        DAMAGE
    }

    private final Kind kind;

    private BackupException(String message, Kind kind) {
        super(message, null, false, false);
        this.kind = kind;
    }

    @FormatMethod
    public static BackupException because(String format, Object... arguments) {
        return new BackupException(format.formatted(arguments), Kind.REFUSAL);
    }

    @FormatMethod
    public static BackupException forNow(String format, Object... arguments) {
        return new BackupException(format.formatted(arguments), Kind.PASSING);
    }

    static BackupException damaged(String backup, String how) {
        return new BackupException("backup %s is damaged: %s".formatted(backup, how), Kind.DAMAGE);
    }

    boolean isDamage() {
        return kind == Kind.DAMAGE;
    }

    /** Whether the same may succeed later without anybody's help. */
    public boolean isPassing() {
        return kind == Kind.PASSING;
    }
}
