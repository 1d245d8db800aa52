/* The protocol of runtime/sync for one object. Two threads wait on it until a third has notified them all.
 * An assertion guards mutual exclusion, and a lost wake-up shows as an invalid end state.
 *
 * Each statement is one access to shared memory, or all that is done under a mutex. Defining a WITHOUT_ name
 * takes one step out of the protocol.
 *
 * With CARRIERS defined, the two waiters are virtual threads that share that many carriers, and the class
 * library's part in scheduling them is modelled too. Owners, biases, lock stacks and safepoints are a
 * carrier's; a platform thread is its own. PINNED names a virtual thread that cannot unmount, and TIMED one
 * whose wait may end unnotified, as by a time-out or an interrupt.
 */
#define THREADS 3
#define NOBODY 0
#define UNMOUNTED 8
#define ANONYMOUS 9
#define me (_pid + 1)

#ifndef PINNED
#define PINNED NOBODY
#endif
#ifndef TIMED
#define TIMED NOBODY
#endif
#define may_unmount (me != THREADS && me != PINNED)

mtype = { FRESH, BIASED, UNLOCKED, LIGHTWEIGHT, INFLATED };
mtype = { AWAY, WAITING, NOTIFIED, QUEUED, POSTED };
mtype = { RUNNING, WAIT, BLOCKED, UNBLOCKED };

mtype mark = FRESH;
byte bias;                  /* the carrier in a biased mark; NOBODY once its epoch has passed */
bool holds[THREADS + 1];    /* the object is on that carrier's lock stack */
bool stopped[THREADS + 1];  /* the carrier stands at a safepoint */

byte owner;                 /* these four are Monitor.word */
bool contended, has_notified, has_entrants;
byte sleepers, waiter_count;
bool asleep[THREADS + 1];   /* on the futex */
mtype waiter[THREADS + 1] = AWAY;
bool wakeup[THREADS + 1];

byte inside;
bool ready;

inline safepoint(until) {
    stopped[carrier] = true;
    atomic { until -> stopped[carrier] = false }
}

#ifdef CARRIERS
bool busy[THREADS];                 /* the carrier has a virtual thread */
mtype entrant[THREADS] = AWAY;      /* in the monitor's queue, or on the way to the unblocker */
byte unmounted_count;

mtype state[THREADS] = RUNNING;     /* these three are fields of VirtualThread */
bool permit[THREADS], notified[THREADS];

inline post_one() {
    if
    :: entrant[1] == QUEUED -> entrant[1] = POSTED
    :: entrant[2] == QUEUED -> entrant[2] = POSTED
    :: else
    fi
}

inline queue(one) {
    atomic {
        if :: entrant[one] == AWAY -> entrant[one] = QUEUED :: else fi;
        if
        :: owner != NOBODY -> has_entrants = true
#ifndef VIRTUAL_WITHOUT_POSTING_TO_A_FREE_MONITOR
        :: owner == NOBODY -> post_one()
#endif
        :: else
        fi
    }
}

inline mount() {
    atomic {
        if
        :: !busy[1] -> carrier = 1
        :: CARRIERS > 1 && !busy[2] -> carrier = 2
        fi;
        busy[carrier] = true;
        stopped[carrier] = false
    }
}

inline unmount() {
    atomic { busy[carrier] = false; stopped[carrier] = true; carrier = NOBODY }
}

inline lock_save() {
    atomic {
        saved = holds[carrier];
        holds[carrier] = false;
        if
#ifndef VIRTUAL_WITHOUT_UNBIASING
        :: saved && mark == BIASED -> mark = LIGHTWEIGHT; bias = NOBODY
#endif
#ifndef VIRTUAL_WITHOUT_DISOWNING
        :: saved && mark == INFLATED && owner == carrier -> owner = UNMOUNTED
#endif
        :: else
        fi
    }
}

inline lock_load() {
    atomic {
        holds[carrier] = saved;
        if :: saved && mark == INFLATED && owner == UNMOUNTED -> owner = carrier :: else fi;
        saved = false
    }
}

inline swap_state(one, from, to) {
    atomic { if :: state[one] == from -> state[one] = to :: else fi }
}

/* VirtualThread.afterYield, for a thread that is blocking. */
inline after_blocking() {
    state[me] = BLOCKED;
    if :: permit[me] -> swap_state(me, BLOCKED, UNBLOCKED) :: else fi
}

inline after_waiting() {
    state[me] = WAIT;
    if
    :: notified[me] ->
        swap_state(me, WAIT, BLOCKED);
        if :: permit[me] -> swap_state(me, BLOCKED, UNBLOCKED) :: else fi
    :: else
    fi
}

/* VirtualThread.runContinuation, until the thread has the monitor. */
inline resume() {
    do
    :: atomic { state[me] == UNBLOCKED || (me == TIMED && state[me] == WAIT) -> state[me] = RUNNING };
        permit[me] = false;
        mount();
        atomic { if :: waiter[me] == WAITING -> waiter[me] = AWAY :: else fi };
        if
        :: atomic { owner == NOBODY -> owner = carrier }; break
        :: owner != NOBODY -> queue(me); unmount(); after_blocking()
        fi
    od;
    atomic {
        assert(mark == INFLATED);
        entrant[me] = AWAY;
        unmounted_count--;
#ifndef VIRTUAL_WITHOUT_PASSING_ON_THE_QUEUE
        has_entrants = has_entrants || entrant[1] == QUEUED || entrant[2] == QUEUED;
#endif
    };
    lock_load()
}
#endif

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
    atomic { if :: owner == ANONYMOUS && holds[carrier] -> owner = carrier :: else fi }
}

inline monitor_enter() {
    if
    :: atomic { owner == NOBODY -> owner = carrier }
    :: owner == carrier /* recursion, which no thread here is entitled to */
#ifdef CARRIERS
    :: owner != NOBODY && may_unmount -> unmounted_count++; queue(me); unmount(); after_blocking(); resume()
    :: owner != NOBODY && !may_unmount ->
#else
    :: owner != NOBODY ->
#endif
        sleepers++;
        do
        :: atomic { owner == NOBODY -> owner = carrier }; break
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
    atomic {
        others = contended; entrants = has_entrants;
        owner = NOBODY; contended = false; has_notified = false; has_entrants = false
    };
    atomic { wakeup[released] = released != NOBODY; released = NOBODY };
#ifdef CARRIERS
    atomic {
        if
        :: entrants ->
#ifdef PINNED_WITHOUT_WAKING_BOTH_KINDS
            others = false;
#endif
            post_one();
            if :: post_one() :: skip fi /* while the queue is draining */
        :: else
        fi;
        entrants = false
    };
#endif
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
    stopped[carrier] = true;
    atomic {
#ifndef WITHOUT_HANDSHAKE
        (mark != BIASED || bias == NOBODY || stopped[bias]) ->
#endif
        stopped[carrier] = false;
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
    :: mark == BIASED && bias == carrier -> break
    :: atomic { mark == FRESH || (mark == BIASED && bias == NOBODY) -> mark = BIASED; bias = carrier }; break
    :: mark == BIASED && bias != carrier && bias != NOBODY -> revoke()
    :: atomic { mark == UNLOCKED -> mark = LIGHTWEIGHT }; break
    :: mark == LIGHTWEIGHT -> inflate()
    :: mark == INFLATED -> monitor_enter(); break
    od;
    holds[carrier] = true
}

inline exit() {
    if
    :: mark == BIASED
    :: atomic { mark == LIGHTWEIGHT -> mark = UNLOCKED }
    :: mark == INFLATED -> claim(); assert(owner == carrier); monitor_exit()
    fi;
    holds[carrier] = false
}

/* A virtual thread yields in it, unless a pinned one might then take the only carrier and wait for the lock:
 * no protocol can undo that deadlock. */
inline critical_section() {
    atomic { inside++; assert(inside == 1) };
#ifdef CARRIERS
    if
    :: may_unmount && PINNED == NOBODY -> lock_save(); unmount(); mount(); lock_load()
    :: else -> safepoint(true)
    fi;
#else
    safepoint(true);
#endif
    inside--
}

inline wait_on_carrier() {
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

inline wait() {
    atomic { if :: mark == BIASED -> mark = LIGHTWEIGHT; bias = NOBODY :: else fi };
    inflate();
    claim();
#ifdef CARRIERS
    if
    :: may_unmount ->
        lock_save();
        atomic { notified[me] = false; waiter[me] = WAITING; unmounted_count++ };
        monitor_exit();
        unmount();
        after_waiting();
        resume()
    :: else -> wait_on_carrier()
    fi
#else
    wait_on_carrier()
#endif
}

inline notify(one) {
    if
#ifdef CARRIERS
    :: atomic { mark == INFLATED && waiter[one] == WAITING && one != PINNED -> waiter[one] = AWAY };
#ifndef VIRTUAL_WITHOUT_TELLING_THE_LIBRARY
        notified[one] = true;
#endif
        swap_state(one, WAIT, BLOCKED);
        queue(one)
    :: atomic { mark == INFLATED && waiter[one] == WAITING && one == PINNED ->
#else
    :: atomic { mark == INFLATED && waiter[one] == WAITING ->
#endif
        waiter[one] = NOTIFIED; has_notified = true }
    :: else
    fi
}

active [THREADS] proctype thread() {
    bool others, entrants, saved;
    byte released, carrier = me;
    if
    :: me == THREADS ->
        /* Its second entry may find a bias of its own. */
        enter(); critical_section(); exit();
        safepoint(true);
        enter(); ready = true; notify(1); notify(2); critical_section(); exit();
        stopped[carrier] = true
    :: else ->
#ifdef CARRIERS
        atomic { stopped[me] = !busy[me]; carrier = NOBODY };
        mount();
#endif
        enter();
        do
        :: ready -> break
        :: else -> wait()
        od;
        critical_section();
        exit();
#ifdef CARRIERS
        unmount()
#else
        stopped[carrier] = true
#endif
    fi
}

#if defined(WITHOUT_COUNTING_WAITERS) || defined(VIRTUAL_WITHOUT_COUNTING_THE_UNMOUNTED)
#define unused (sleepers == 0)
#elif defined(CARRIERS)
#define unused (sleepers == 0 && waiter_count == 0 && unmounted_count == 0)
#else
#define unused (sleepers == 0 && waiter_count == 0)
#endif

active proctype deflater() {
end:
    atomic { stopped[1] && stopped[2] && stopped[3] && mark == INFLATED && owner == NOBODY && unused -> mark = UNLOCKED }
}

#ifdef CARRIERS
/* The library's thread that calls JVM_TakeVirtualThreadListToUnblock. */
active proctype unblocker() {
    byte one;
end:
    do
    :: atomic {
            if
            :: entrant[1] == POSTED -> one = 1
            :: entrant[2] == POSTED -> one = 2
            fi;
            entrant[one] = AWAY
        };
        permit[one] = true;
        atomic { swap_state(one, BLOCKED, UNBLOCKED); one = NOBODY }
    od
}
#endif
