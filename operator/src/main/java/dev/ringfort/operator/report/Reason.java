package dev.ringfort.operator.report;

import com.google.errorprone.annotations.FormatMethod;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;

/** Why a resource is not ready, the most pressing first. Users match on the names, so they never change. */
public enum Reason {
    DATA_LOST(true),
    MEMBER_LOST(true),
    FOREIGN_VOLUME(true),
    RETIRED_VOLUME(true),
    UNKNOWN_MEMBER(true),
    RECONCILE_FAILED(true),
    SHRINK_REFUSED(true),
    DATACENTER_REMOVAL_REFUSED(true),
    DATACENTER_NOT_LOST(true),
    STORAGE_CHANGE_REFUSED(true),
    REPLICATION_CHANGE_REFUSED(true),
    MANAGED_ELSEWHERE(true),
    DATACENTER_LOST(true),
    UNKNOWN_DATACENTER(true),
    TOO_FEW_NODES(true),
    POD_FAILING(true),
    PAUSED(false),
    CLUSTER_NOT_FOUND(false),
    WAITING_FOR_CLUSTER(false),
    POD_PENDING(false),
    NODE_STARTING(false),
    NODE_JOINING(false),
    NODE_LEAVING(false),
    MEMBER_UNREACHABLE(false),
    DATA_MOVING(false),
    VOLUME_GROWING(false),
    RESTARTING(false),
    PROGRESSING(false);

    private final boolean needsUser;

    Reason(boolean needsUser) {
        this.needsUser = needsUser;
    }

    /** Whether someone must act, as opposed to wait. */
    public boolean needsUser() {
        return needsUser;
    }

    /** Whether it may pass by itself at any moment. */
    boolean passing() {
        return !needsUser && this != PAUSED;
    }

    /** The name as conditions and events spell it: {@code DataLost}. */
    public String word() {
        return Arrays.stream(name().split("_"))
                .map(part -> part.charAt(0) + part.substring(1).toLowerCase(Locale.ROOT))
                .collect(Collectors.joining());
    }

    @FormatMethod
    public Finding because(String format, Object... arguments) {
        return new Finding(this, format.formatted(arguments));
    }
}
