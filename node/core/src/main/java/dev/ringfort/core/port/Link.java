package dev.ringfort.core.port;

import dev.ringfort.core.bytes.Bytes;

/** A connection that carries whole frames in order until it closes. Only its loop may touch it. */
public interface Link {
    Loop loop();

    /** Writes the frame out now, or queues it. A closed link drops it. The caller may then reuse the frame's array. */
    void send(Bytes frame);

    /** The bytes that were sent but have not left this node yet. */
    long backlog();

    /** Whether to take more from the peer, which otherwise has to wait. A few frames may still arrive. */
    void setReading(boolean reading);

    /** Closes the link after trying to write what was sent. The listener hears nothing more. */
    void close();

    /** Called on the link's loop, never from within a call to the link or to {@link Network#connect}. */
    interface Listener {
        /** The frame is the listener's to keep. */
        void received(Bytes frame);

        /** The backlog has shrunk. */
        default void drained() {}

        /** The link could not be made, broke, or was closed by the peer. */
        void closed(String reason);
    }
}
