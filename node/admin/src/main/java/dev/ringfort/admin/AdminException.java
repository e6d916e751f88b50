package dev.ringfort.admin;

import java.net.HttpURLConnection;
import org.jspecify.annotations.Nullable;

/** A call to the admin API that did not succeed. Its message is fit to show to the user. */
public abstract sealed class AdminException extends Exception {

    private AdminException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** The node answered with an error; the message is the node's own. */
    public static final class Refused extends AdminException {
        private final int status;

        public Refused(int status, String message) {
            super(message, null);
            this.status = status;
        }

        /** The HTTP status: 4xx if the request is at fault, 5xx if the same request may succeed later. */
        public int status() {
            return status;
        }

        boolean isNotFound() {
            return status == HttpURLConnection.HTTP_NOT_FOUND;
        }
    }

    /** No answer of the admin API arrived, so whether the call took effect is unknown. */
    public static final class Unanswered extends AdminException {
        public Unanswered(String message, @Nullable Throwable cause) {
            super(message, cause);
        }
    }
}
