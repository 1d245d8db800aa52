/* The protocol of runtime/sync for one object. Two threads wait on it until a third has notified them all.
 * An assertion guards mutual exclusion, and a lost wake-up shows as an invalid end state.
 *
 * Each statement is one access to shared memory. Defining a WITHOUT_ name takes one step out of the protocol.
 */
#define THREADS 3
#define NOBODY 0
#define ANONYMOUS 9
#define me (_pid + 1)

mtype = { FRESH, BIASED, UNLOCKED, LIGHTWEIGHT, INFLATED };
mtype = { AWAY, WAITING, NOTIFIED };

mtype mark = FRESH;
byte bias;                  /* the thread in a biased mark; NOBODY once its epoch has passed */
bool holds[THREADS + 1];    /* the object is on that thread's lock stack */
bool stopped[THREADS + 1];  /* the thread stands at a safepoint */

byte owner;                 /* these three are Monitor.word */
bool contended, has_notified;
byte sleepers, waiter_count;
bool asleep[THREADS + 1];   /* on the futex */
mtype waiter[THREADS + 1] = AWAY;
bool wakeup[THREADS + 1];

byte inside;
bool ready;

inline safepoint(until) {
    stopped[me] = true;
    atomic { until -> stopped[me] = false }
}

inline inflate() {
    atomic {
        if
#ifndef WITHOUT_ANONYMOUS_OWNER
        :: mark == LIGHTWEIGHT -> owner = ANONYMOUS
#endif
        :: else
        fi;
        mark = INFLATED
    }
}

inline claim() {
    atomic { if :: owner == ANONYMOUS && holds[me] -> owner = me :: else fi }
}

inline monitor_enter() {
    if
    :: atomic { owner == NOBODY -> owner = me }
    :: owner != NOBODY ->
        sleepers++;
        do
        :: atomic { owner == NOBODY -> owner = me }; break
        :: atomic { owner != NOBODY -> contended = true };
#ifdef WITHOUT_FUTEX_COMPARISON
            asleep[me] = true;
#else
            asleep[me] = contended;
#endif
            safepoint(!asleep[me])
        od;
        atomic { sleepers--; others = sleepers > 0 };
#ifndef WITHOUT_PASSING_ON_CONTENTION
        atomic { contended = contended || others; others = false }
#endif
    fi
}

inline monitor_exit() {
    atomic {
        if
        :: has_notified && waiter[1] == NOTIFIED -> released = 1; waiter[1] = AWAY
        :: has_notified && waiter[2] == NOTIFIED -> released = 2; waiter[2] = AWAY
        :: else
        fi
    };
    atomic { others = contended; owner = NOBODY; contended = false; has_notified = false };
    atomic { wakeup[released] = released != NOBODY; released = NOBODY };
    atomic {
        if
        :: others && asleep[1] -> asleep[1] = false
        :: others && asleep[2] -> asleep[2] = false
        :: others && asleep[3] -> asleep[3] = false
        :: else
        fi;
        others = false
    }
}

/* Takes back one bias, or moves the owner to its next epoch. */
inline revoke() {
    stopped[me] = true;
    atomic {
#ifndef WITHOUT_HANDSHAKE
        (mark != BIASED || bias == NOBODY || stopped[bias]) ->
#endif
        stopped[me] = false;
        if
        :: mark == BIASED && bias != NOBODY -> mark = (holds[bias] -> LIGHTWEIGHT : UNLOCKED); bias = NOBODY
#ifdef WITHOUT_KEEPING_HOLDS_IN_BULK
        :: mark == BIASED && bias != NOBODY -> bias = NOBODY
#else
        :: mark == BIASED && bias != NOBODY && !holds[bias] -> bias = NOBODY
#endif
        :: else
        fi
    }
}

inline enter() {
    do
    :: mark == BIASED && bias == me -> break
    :: atomic { mark == FRESH || (mark == BIASED && bias == NOBODY) -> mark = BIASED; bias = me }; break
    :: mark == BIASED && bias != me && bias != NOBODY -> revoke()
    :: atomic { mark == UNLOCKED -> mark = LIGHTWEIGHT }; break
    :: mark == LIGHTWEIGHT -> inflate()
    :: mark == INFLATED -> monitor_enter(); break
    od;
    holds[me] = true
}

inline exit() {
    if
    :: mark == BIASED
    :: atomic { mark == LIGHTWEIGHT -> mark = UNLOCKED }
    :: mark == INFLATED -> claim(); assert(owner == me); monitor_exit()
    fi;
    holds[me] = false
}

inline critical_section() {
    atomic { inside++; assert(inside == 1) };
    safepoint(true);
    inside--
}

inline wait() {
    atomic { if :: mark == BIASED -> mark = LIGHTWEIGHT; bias = NOBODY :: else fi };
    inflate();
    claim();
    atomic { waiter[me] = WAITING; waiter_count++ };
    monitor_exit();
    do
    :: waiter[me] == AWAY -> break
    :: waiter[me] != AWAY -> safepoint(wakeup[me]); wakeup[me] = false
    od;
    monitor_enter();
    atomic {
        assert(mark == INFLATED);
        waiter_count--;
#ifndef WITHOUT_PASSING_ON_NOTIFICATION
        has_notified = waiter[1] == NOTIFIED || waiter[2] == NOTIFIED
#endif
    }
}

inline notify(one) {
    atomic { if :: mark == INFLATED && waiter[one] == WAITING -> waiter[one] = NOTIFIED; has_notified = true :: else fi }
}

active [THREADS] proctype thread() {
    bool others;
    byte released;
    if
    :: me == THREADS ->
        /* Its second entry may find a bias of its own. */
        enter(); critical_section(); exit();
        safepoint(true);
        enter(); ready = true; notify(1); notify(2); critical_section(); exit()
    :: else ->
        enter();
        do
        :: ready -> break
        :: else -> wait()
        od;
        critical_section();
        exit()
    fi;
    stopped[me] = true
}

#ifdef WITHOUT_COUNTING_WAITERS
#define idle (owner == NOBODY && sleepers == 0)
#else
#define idle (owner == NOBODY && sleepers == 0 && waiter_count == 0)
#endif

active proctype deflater() {
end:
    atomic { stopped[1] && stopped[2] && stopped[3] && mark == INFLATED && idle -> mark = UNLOCKED }
}
