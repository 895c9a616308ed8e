// Turns Python values into the arguments and fields of the C API, and back, by their C types.
// It checks types and layouts. The lengths of arrays are the Python layer's to check.
#pragma once

#include <cstring>
#include <functional>
#include <string>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include "claim.hpp"
#include "tuff/import.h"

namespace nb = nanobind;

/** What one call's arguments point to, and what is left to do when it returns. */
struct Call {
    Claim claim;
    const char *field = "an argument"; /**< What is being read, for messages. */
    bool allows_null = true;
    nb::object result = nb::none(), progress;
    std::vector<nb::object> objects;
    std::vector<nb::ndarray<nb::ro>> arrays;
    std::vector<std::shared_ptr<void>> storage;
    std::vector<std::function<void()>> afterwards;
    std::exception_ptr callback_error;

    template <class T> T *allocate(size_t count) {
        storage.emplace_back(std::calloc(count + 1, sizeof(T)), std::free); // NOLINT(*-sizeof-*)
        if (!storage.back()) {
            throw std::bad_alloc();
        }
        return static_cast<T *>(storage.back().get());
    }

    [[noreturn]] void refuse(const std::string &expected, nb::handle value) const {
        throw nb::type_error((std::string(field) + " must be " + expected + ", not " +
                              std::string(nb::repr(value).c_str()).substr(0, 80))
                                 .c_str());
    }
};

inline thread_local Call *running_call = nullptr;

/** One of Tuff's objects. It is destroyed with the handle, unless it belongs to `owner`. */
struct Handle {
    void *pointer;
    const char *type;
    void (*destroy)(void *) = nullptr;
    nb::object owner = nb::none();

    Handle(void *object, const char *type_name) : pointer(object), type(type_name) {}
    Handle(const Handle &) = delete;
    ~Handle() {
        if (destroy) {
            destroy(pointer);
        }
    }
};

/** An array that Tuff owns, of a length that only the caller knows. */
struct Memory {
    void *data;
    nb::dlpack::dtype dtype;
};

/** `name` is that of the Python class, for the types that are behind a handle. */
template <class T> struct Opaque { static constexpr const char *name = nullptr; };
#define OPAQUE(type, python_name)                                                                  \
    template <> struct Opaque<type> {                                                              \
        static constexpr const char *name = python_name;                                           \
        static void destroy(void *object) {                                                        \
            type##_destroy(static_cast<type *>(object)); /* NOLINT(*-macro-parentheses) */         \
        }                                                                                          \
    };
OPAQUE(tuff_blocks, "Blocks")
OPAQUE(tuff_world, "World")
OPAQUE(tuff_entities, "Entities")
OPAQUE(tuff_shape, "Shape")
OPAQUE(tuff_prop, "Prop")
OPAQUE(tuff_block_table, "BlockTable")
OPAQUE(tuff_scene, "Scene")
template <class T> constexpr bool is_opaque = Opaque<std::remove_cv_t<T>>::name != nullptr;

/** For a number, or a struct of nothing but numbers of one type, that type. */
template <class T> struct Numbers {
    using type = std::conditional_t<std::is_enum_v<T>, int32_t,
                                    std::conditional_t<std::is_arithmetic_v<T>, T, void>>;
};
#define NUMBERS(whole, element)                                                                    \
    template <> struct Numbers<whole> { using type = element; };
NUMBERS(char, uint8_t)
NUMBERS(void, uint8_t)
NUMBERS(tuff_vec3, float)
NUMBERS(tuff_quat, float)
NUMBERS(tuff_bounds, float)
NUMBERS(tuff_plane, float)
NUMBERS(tuff_dvec3, double)
NUMBERS(tuff_cell, int64_t)
NUMBERS(tuff_chunk, uint32_t)
NUMBERS(tuff_position, uint32_t)
NUMBERS(tuff_stage_counts, uint64_t)
template <class T> using Number = typename Numbers<std::remove_cv_t<T>>::type;
template <class T> constexpr bool is_plain = !std::is_void_v<Number<T>>;
template <class T, class... Any> constexpr bool is_one_of = (std::is_same_v<T, Any> || ...);

struct Field {
    const char *name;
    size_t offset, size;
    nb::dlpack::dtype dtype; /**< Zero unless it is plain. */
    void (*read)(Call &, nb::handle, void *);
    nb::object (*write)(const void *);
};

/** A struct that Python gives and gets as a dict. */
struct Layout {
    size_t size;
    void (*set_default)(void *);
    std::vector<Field> fields;

    const Field &find(nb::handle key) const {
        const char *name = nb::cast<const char *>(key);
        for (const Field &field : fields) {
            if (std::strcmp(field.name, name) == 0) {
                return field;
            }
        }
        throw nb::type_error((std::string("unexpected keyword ") + name).c_str());
    }

    void read(Call &call, nb::handle value, void *to) const {
        set_default(to);
        for (auto [key, item] : nb::cast<nb::dict>(value)) {
            const Field &field = find(key);
            call.field = field.name;
            field.read(call, item, static_cast<char *>(to) + field.offset);
        }
    }

    nb::object write(const void *from, const nb::dict &to = nb::dict()) const {
        for (const Field &field : fields) {
            to[field.name] = field.write(static_cast<const char *>(from) + field.offset);
        }
        return to;
    }
};
template <class T> const Layout &layout_of();

inline nb::ndarray<nb::ro> read_array(Call &call, nb::handle value, bool writable) {
    nb::ndarray<> to_write;
    nb::ndarray<nb::ro> array;
    if (writable ? !nb::try_cast(value, to_write, false) : !nb::try_cast(value, array, false)) {
        call.refuse("an array", value);
    }
    return call.arrays.emplace_back(writable ? nb::ndarray<nb::ro>(to_write) : array);
}

inline void *read_packed(Call &call, nb::handle value, nb::dlpack::dtype dtype, bool writable) {
    if (nb::isinstance<Memory>(value)) {
        return nb::cast<Memory &>(value).data;
    }
    auto array = read_array(call, value, writable);
    bool packed = array.dtype() == dtype;
    int64_t stride = 1;
    for (size_t axis = array.ndim(); axis-- > 0 && array.size() > 0;) {
        packed &= array.shape(axis) == 1 || array.stride(axis) == stride;
        stride *= static_cast<int64_t>(array.shape(axis));
    }
    if (!packed) {
        call.refuse("a packed array of its C type", value);
    }
    return const_cast<void *>(array.data());
}

/** Points at the columns of an (n, 3) array where they lie, or at exact positions, as (n, 9). */
template <class T> void read_columns(Call &call, nb::handle value, T &to) {
    auto array = read_array(call, value, is_one_of<T, tuff_positions_out, tuff_vectors_out>);
    bool known = array.dtype() == nb::dtype<float>();
    size_t width = 3;
    if constexpr (is_one_of<T, tuff_positions, tuff_positions_out>) {
        bool exact = array.dtype() == nb::dtype<uint32_t>();
        to.form = exact ? TUFF_FORM_EXACT : known ? TUFF_FORM_F32 : TUFF_FORM_F64;
        known |= exact || array.dtype() == nb::dtype<double>();
        width = exact ? sizeof(tuff_position) / sizeof(uint32_t) : width;
    }
    // To NumPy a stride of 0 repeats a row, but to Tuff it means that rows are packed.
    if (!known || array.ndim() != 2 || array.shape(1) != width ||
        (array.shape(0) > 1 && array.stride(0) <= 0)) {
        call.refuse("rows of three floats, with a positive stride", value);
    }
    auto *first = static_cast<char *>(const_cast<void *>(array.data()));
    int64_t step = array.stride(1) * static_cast<int64_t>(array.itemsize());
    to.x = reinterpret_cast<decltype(to.x)>(first);
    to.y = reinterpret_cast<decltype(to.y)>(first + step);
    to.z = reinterpret_cast<decltype(to.z)>(first + 2 * step);
    to.stride = array.shape(0) > 1 ? static_cast<size_t>(array.stride(0)) * array.itemsize() : 0;
}

/** One struct from a dict, several from a list of dicts, or many from (count, dict of columns).
 *  If the call may write to them, the dicts get the values that it leaves. */
inline void *read_structs(Call &call, nb::handle value, const Layout &layout, bool writable) {
    if (nb::isinstance<nb::tuple>(value)) {
        auto count = nb::cast<size_t>(value[0]);
        char *rows = call.allocate<char>(count * layout.size);
        for (size_t row = 0; row < count; row++) {
            layout.set_default(rows + row * layout.size);
        }
        for (auto [key, column] : nb::cast<nb::dict>(value[1])) {
            const Field &field = layout.find(key);
            auto *from = static_cast<const char *>(read_packed(call, column, field.dtype, false));
            for (size_t row = 0; row < count; row++) {
                std::memcpy(rows + row * layout.size + field.offset, from + row * field.size,
                            field.size);
            }
        }
        return rows;
    }
    nb::tuple dicts = nb::isinstance<nb::list>(value) ? nb::tuple(value) : nb::make_tuple(value);
    char *rows = call.allocate<char>(dicts.size() * layout.size), *row = rows;
    for (nb::handle dict : dicts) {
        layout.read(call, dict, row);
        if (writable) {
            call.afterwards.emplace_back(
                [&layout, row, dict] { layout.write(row, nb::borrow<nb::dict>(dict)); });
        }
        row += layout.size;
    }
    return rows;
}

inline void *read_handle(Call &call, nb::handle value, const char *type) {
    nb::object held = nb::getattr(value, "_handle", value);
    Handle *handle = nullptr;
    if (!nb::try_cast(held, handle) || !handle || std::strcmp(handle->type, type) != 0) {
        call.refuse(std::string("a tuff.") + type, value);
    }
    call.objects.push_back(held);
    return handle->pointer;
}

inline const char *read_text(Call &call, nb::handle value) {
    if (!nb::isinstance<nb::bytes>(value) && !nb::isinstance<nb::str>(value)) {
        call.refuse("text", value);
    }
    auto text = nb::borrow<nb::bytes>(nb::isinstance<nb::str>(value) ? value.attr("encode")()
                                                                     : nb::borrow(value));
    if (std::strlen(text.c_str()) != text.size()) {
        throw nb::value_error("embedded null byte");
    }
    call.objects.push_back(text);
    return text.c_str();
}

inline void report_progress(void *, size_t done, size_t total) {
    nb::gil_scoped_acquire gil;
    try {
        if (!running_call->callback_error) {
            running_call->progress(done, total);
        }
    } catch (const std::exception &) {
        running_call->callback_error = std::current_exception();
    }
}

template <class T> void read_value(Call &call, nb::handle value, T &to);

template <class T> T *read_pointer(Call &call, nb::handle value) {
    constexpr bool writable = !std::is_const_v<T>;
    if (value.is_none() && call.allows_null) {
        return nullptr;
    }
    if constexpr (is_opaque<T>) {
        auto *object =
            static_cast<T *>(read_handle(call, value, Opaque<std::remove_cv_t<T>>::name));
        call.claim.add(object);
        return object;
    } else if constexpr (std::is_pointer_v<T>) {
        nb::tuple items(value);
        auto *objects = call.allocate<std::remove_const_t<T>>(items.size());
        for (size_t i = 0; i < items.size(); i++) {
            read_value(call, items[i], objects[i]);
        }
        return objects;
    } else if constexpr (std::is_same_v<T, const char>) {
        return read_text(call, value);
    } else if constexpr (std::is_same_v<T, const void>) {
        return nb::cast<nb::bytes>(value).c_str();
    } else if constexpr (is_plain<T>) {
        return static_cast<T *>(read_packed(call, value, nb::dtype<Number<T>>(), writable));
    } else {
        return static_cast<T *>(
            read_structs(call, value, layout_of<std::remove_const_t<T>>(), writable));
    }
}

template <class T>
constexpr bool is_columns =
    is_one_of<T, tuff_positions, tuff_positions_out, tuff_vectors, tuff_vectors_out>;

template <class T> void read_value(Call &call, nb::handle value, T &to) {
    if constexpr (std::is_same_v<T, tuff_progress>) {
        call.progress = nb::borrow(value);
        to = value.is_none() ? nullptr : report_progress;
    } else if constexpr (std::is_pointer_v<T>) {
        to = read_pointer<std::remove_pointer_t<T>>(call, value);
    } else if constexpr (is_columns<T>) {
        if (!value.is_none()) {
            read_columns(call, value, to);
        }
    } else if constexpr (!is_plain<T>) {
        layout_of<T>().read(call, value, &to);
    } else if constexpr (std::is_class_v<T>) {
        const void *from = read_packed(call, value, nb::dtype<Number<T>>(), false);
        if (call.arrays.back().nbytes() != sizeof(T)) {
            call.refuse("one row", value);
        }
        std::memcpy(&to, from, sizeof(T));
    } else if constexpr (std::is_same_v<T, bool>) {
        to = static_cast<bool>(nb::bool_(value));
    } else {
        Number<T> number{};
        bool fraction = !std::is_floating_point_v<T> && !nb::hasattr(value, "__index__");
        if (fraction || !nb::try_cast(value, number)) {
            call.refuse(std::is_floating_point_v<T> ? "a number" : "a whole number in range",
                        value);
        }
        std::memcpy(&to, &number, sizeof(T));
    }
}

template <class T> nb::object write_value(const T &value) {
    using Target = std::remove_cv_t<std::remove_pointer_t<T>>;
    if constexpr (is_columns<T> || std::is_same_v<T, tuff_progress>) {
        return nb::none();
    } else if constexpr (std::is_pointer_v<T>) {
        auto *target = const_cast<Target *>(value);
        if constexpr (is_opaque<Target>) {
            if (target) {
                return nb::cast(new Handle(target, Opaque<Target>::name),
                                nb::rv_policy::take_ownership);
            }
        } else if constexpr (std::is_same_v<Target, char>) {
            if (target) {
                return nb::bytes(target).attr("decode")("utf-8", "replace");
            }
        } else if constexpr (is_plain<Target>) {
            return nb::cast(Memory{target, nb::dtype<Number<Target>>()});
        }
        return nb::none();
    } else if constexpr (!is_plain<T>) {
        return layout_of<T>().write(&value);
    } else if constexpr (std::is_class_v<T>) {
        nb::list numbers;
        for (size_t offset = 0; offset < sizeof(T); offset += sizeof(Number<T>)) {
            Number<T> number;
            std::memcpy(&number, reinterpret_cast<const char *>(&value) + offset, sizeof number);
            numbers.append(number);
        }
        return nb::tuple(numbers);
    } else {
        return nb::cast(static_cast<Number<T>>(value));
    }
}

template <class T> Field describe(const char *name, size_t offset) {
    nb::dlpack::dtype dtype;
    if constexpr (is_plain<T>) {
        dtype = nb::dtype<Number<T>>();
    }
    const size_t size = sizeof(T); // NOLINT(bugprone-sizeof-expression): T may be a pointer.
    return {name,
            offset,
            size,
            dtype,
            [](Call &call, nb::handle value, void *to) {
                read_value(call, value, *static_cast<T *>(to));
            },
            [](const void *from) { return write_value(*static_cast<const T *>(from)); }};
}
