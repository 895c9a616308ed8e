// Calls a C function with Python's arguments: on this thread's context, without the GIL, and with
// a claim on the objects that its signature says it reads and writes.
#pragma once

#include <chrono>
#include <tuple>

#include "context.hpp"
#include "structs.hpp"

inline thread_local const Claim *held_claim = nullptr;

[[noreturn]] inline void raise_error(tuff_status status, const char *message) {
    nb::object type = nb::module_::import_("tuff._errors").attr("BY_STATUS")[int{status}];
    PyErr_SetObject(type.ptr(), write_value(message).ptr());
    throw nb::python_error();
}

inline void without_gil(const std::function<void()> &work) {
    // At exit, Python ends a daemon thread that asks for the GIL by unwinding its stack, which
    // would release objects without the GIL. Such a thread sleeps here instead.
    struct Parking {
        bool unwinding = true;
        ~Parking() {
            while (unwinding) {
                std::this_thread::sleep_for(std::chrono::hours(1));
            }
        }
    };
    std::exception_ptr error;
    PyThreadState *state = PyEval_SaveThread();
    Parking parking;
    try {
        work();
    } catch (const std::exception &) {
        error = std::current_exception();
    }
    PyEval_RestoreThread(state);
    parking.unwinding = false;
    if (error) {
        std::rethrow_exception(error);
    }
}

/** False if the thread has the claim already. To wait while it holds another could deadlock. */
inline bool must_take(const Claim &claim) {
    if (running_call || (held_claim && !held_claim->covers(claim))) {
        raise_error(TUFF_ERROR_STATE, "Tuff cannot be called from inside one of its own calls");
    }
    return !held_claim;
}

inline void run(Call &call, const std::function<void()> &work) {
    bool takes = must_take(call.claim);
    without_gil([&] {
        if (takes) {
            call.claim.take();
        }
        running_call = &call;
        work();
        running_call = nullptr;
        if (takes) {
            call.claim.give_up();
        }
    });
    for (const auto &step : call.afterwards) {
        step();
    }
    if (call.callback_error) {
        std::rethrow_exception(call.callback_error);
    }
}

/** Python passes neither the context nor a place for a new object or buffer, which it gets back. */
template <class T> T take_argument(Call &call, const nb::args &arguments, size_t &next) {
    using Made = std::remove_pointer_t<std::remove_pointer_t<T>>;
    if constexpr (is_one_of<T, tuff_context *, const tuff_context *>) {
        call.allows_null = true; // The kernel then says whether that will do.
        return thread_context();
    } else if constexpr (std::is_same_v<T, tuff_buffer *>) {
        auto *buffer = call.allocate<tuff_buffer>(1);
        call.afterwards.emplace_back([&call, buffer] {
            std::unique_ptr<tuff_buffer, void (*)(tuff_buffer *)> held(buffer, tuff_buffer_release);
            call.result = nb::bytes(buffer->data, buffer->size);
        });
        return buffer;
    } else if constexpr (is_opaque<Made> && std::is_same_v<T, Made **>) {
        call.result =
            nb::cast(new Handle(nullptr, Opaque<Made>::name), nb::rv_policy::take_ownership);
        auto &handle = nb::cast<Handle &>(call.result);
        auto **made = call.allocate<Made *>(1);
        call.afterwards.emplace_back([&handle, made] {
            handle.pointer = *made;
            handle.destroy = Opaque<Made>::destroy;
        });
        return made;
    } else {
        if (next == arguments.size()) {
            throw nb::type_error("too few arguments");
        }
        T value{};
        call.field = "an argument";
        read_value(call, arguments[next++], value);
        return value;
    }
}

template <class Result, class... Parameters>
nb::object call_function(Result (*function)(Parameters...), const nb::args &arguments) {
    Call call;
    call.allows_null = false;
    size_t next = 0;
    std::tuple<Parameters...> values{take_argument<Parameters>(call, arguments, next)...};
    if (next != arguments.size()) {
        throw nb::type_error("too many arguments");
    }
    if constexpr (std::is_void_v<Result>) {
        run(call, [&] { std::apply(function, values); });
    } else {
        Result result{};
        run(call, [&] { result = std::apply(function, values); });
        if constexpr (!std::is_same_v<Result, tuff_status>) {
            return write_value(result);
        } else if (result != TUFF_OK) {
            raise_error(result, tuff_context_error(std::get<0>(values)));
        }
    }
    return call.result;
}

/** Holds a claim over several calls, as a context manager. */
class Hold {
  public:
    Hold(const nb::list &reads, const nb::list &writes) {
        for (nb::handle object : reads) {
            add<const tuff_world, const tuff_entities>(object);
        }
        for (nb::handle object : writes) {
            add<tuff_world, tuff_entities>(object);
        }
    }

    void enter() {
        taken = must_take(call.claim);
        if (taken) {
            without_gil([&] { call.claim.take(); });
            held_claim = &call.claim;
        }
    }

    void exit() {
        if (taken) {
            held_claim = nullptr;
            call.claim.give_up();
        }
    }

  private:
    Call call;
    bool taken = false;

    template <class World, class Entities> void add(nb::handle object) {
        Handle *handle = nullptr;
        if (nb::try_cast(nb::getattr(object, "_handle", object), handle) && handle &&
            std::strcmp(handle->type, Opaque<tuff_entities>::name) == 0) {
            read_pointer<Entities>(call, object);
        } else {
            read_pointer<World>(call, object);
        }
    }
};
