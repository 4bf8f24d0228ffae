// The loops over large input, with the interpreter's lock released. _scanner.pyi describes the
// functions. They never report a fault in the input: they decline it, and Python does the work.

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <cstring>
#include <new>
#include <vector>

#include "hinge.h"
#include "scan.h"
#include "write.h"

namespace {

// A C-contiguous buffer of one item size, which is held until this goes out of scope.
class Buffer {
public:
    Buffer() = default;
    Buffer(const Buffer&) = delete;
    ~Buffer() { PyBuffer_Release(&view); }

    bool open(PyObject* object, int flags = 0) {
        return PyObject_GetBuffer(object, &view, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT | flags) == 0;
    }
    template <class Item>
    bool holds(const char* formats) const {
        return view.itemsize == sizeof(Item) && std::strlen(view.format) == 1 &&
               std::strchr(formats, view.format[0]) &&
               reinterpret_cast<uintptr_t>(view.buf) % alignof(Item) == 0;
    }
    template <class Item>
    Array<Item> as() const {
        return {static_cast<Item*>(view.buf), static_cast<size_t>(view.len) / sizeof(Item)};
    }
    std::string_view text() const { return {as<char>().items, as<char>().size}; }

private:
    Py_buffer view{};
};

// Do work that never calls Python, while other threads run.
template <class Work>
auto unlocked(Work work) {
    struct Release {
        PyThreadState* state = PyEval_SaveThread();
        ~Release() { PyEval_RestoreThread(state); }
    } release;
    return work();
}

PyObject* misused() {
    if (!PyErr_Occurred()) PyErr_SetString(PyExc_ValueError, "the arguments do not fit each other");
    return nullptr;
}

PyObject* scan(PyObject* arguments) {
    PyObject *of_data, *of_slots, *of_literals, *of_numbers, *of_spans;
    Buffer data, slots, literals, numbers, spans;
    Py_ssize_t room;
    char separator, point;
    if (!PyArg_ParseTuple(arguments, "SOSccnOO", &of_data, &of_slots, &of_literals, &separator,
                          &point, &room, &of_numbers, &of_spans) ||
        !data.open(of_data) || !slots.open(of_slots) || !literals.open(of_literals) ||
        !numbers.open(of_numbers, PyBUF_WRITABLE) || !spans.open(of_spans, PyBUF_WRITABLE) ||
        !slots.holds<int32_t>("il") || !numbers.holds<double>("d") || !spans.holds<int32_t>("il"))
        return misused();
    const Template line{slots.as<const Slot>(), literals.text(), separator, point};
    const Output output{static_cast<size_t>(room), numbers.as<double>(), spans.as<Span>()};
    if (room < 1 || !fits(data.text(), line, output)) return misused();
    const auto rows = unlocked([&] { return scan_lines(data.text(), line, output); });
    return rows ? PyLong_FromSize_t(*rows) : Py_NewRef(Py_None);
}

PyObject* count_lines(PyObject* arguments) {
    PyObject* of_data;
    Buffer data;
    if (!PyArg_ParseTuple(arguments, "S", &of_data) || !data.open(of_data)) return misused();
    return PyLong_FromSize_t(unlocked([&] { return count_line_ends(data.text()); }));
}

PyObject* distinct(PyObject* arguments) {
    PyObject *of_data, *of_spans, *of_codes;
    Buffer data, spans, codes;
    if (!PyArg_ParseTuple(arguments, "SOO", &of_data, &of_spans, &of_codes) ||
        !data.open(of_data) || !spans.open(of_spans) || !codes.open(of_codes, PyBUF_WRITABLE) ||
        !spans.holds<int32_t>("il") || !codes.holds<int64_t>("lq"))
        return misused();
    const Texts texts{data.text(), spans.as<const Span>()};
    if (!texts.are_inside() || codes.as<int64_t>().size != texts.spans.size) return misused();
    const auto found = unlocked([&] { return number_distinct(texts, codes.as<int64_t>().items); });
    PyObject* list = PyList_New(static_cast<Py_ssize_t>(found.size()));
    for (Py_ssize_t i = 0; list && i < PyList_GET_SIZE(list); i++) {
        const std::string_view text = found[static_cast<size_t>(i)];
        PyObject* item =
            PyBytes_FromStringAndSize(text.data(), static_cast<Py_ssize_t>(text.size()));
        if (item)
            PyList_SET_ITEM(list, i, item);
        else
            Py_CLEAR(list);
    }
    return list;
}

PyObject* write_rows(PyObject* arguments) {
    PyObject* given;
    Py_ssize_t count;
    if (!PyArg_ParseTuple(arguments, "O!n", &PyTuple_Type, &given, &count) || count < 0)
        return misused();
    const auto rows = static_cast<size_t>(count),
               size = static_cast<size_t>(PyTuple_GET_SIZE(given));
    std::vector<Buffer> buffers(2 * size);
    std::vector<Piece> pieces;
    for (size_t i = 0; i < size; i++) {
        PyObject *first = PyTuple_GET_ITEM(given, static_cast<Py_ssize_t>(i)), *second = nullptr;
        Buffer &values = buffers[2 * i], &spans = buffers[2 * i + 1];
        if (PyTuple_Check(first) && !PyArg_ParseTuple(first, "SO", &first, &second)) return nullptr;
        if (!values.open(first) || (second && !spans.open(second))) return nullptr;
        if (second) {
            const Texts texts{values.text(), spans.as<const Span>()};
            if (!spans.holds<int32_t>("il") || texts.spans.size != rows || !texts.are_inside())
                return misused();
            pieces.emplace_back(texts);
        } else if (PyBytes_Check(first)) {
            pieces.emplace_back(values.text());
        } else if (values.holds<double>("d") && values.as<double>().size == rows) {
            pieces.emplace_back(values.as<const double>().items);
        } else if (values.holds<int64_t>("lq") && values.as<int64_t>().size == rows) {
            pieces.emplace_back(values.as<const int64_t>().items);
        } else {
            return misused();
        }
    }
    const std::string text = unlocked([&] { return joined(pieces, rows); });
    return PyBytes_FromStringAndSize(text.data(), static_cast<Py_ssize_t>(text.size()));
}

PyObject* hinge(PyObject* arguments) {
    PyObject *of_scores, *of_labels, *of_losses, *of_predicted;
    Buffer scores, labels, losses, predicted;
    double delta;
    int is_squared;
    if (!PyArg_ParseTuple(arguments, "OOdpOO", &of_scores, &of_labels, &delta, &is_squared,
                          &of_losses, &of_predicted) ||
        !scores.open(of_scores) || !labels.open(of_labels) ||
        !losses.open(of_losses, PyBUF_WRITABLE) || !predicted.open(of_predicted, PyBUF_WRITABLE) ||
        !labels.holds<int64_t>("lq") || !losses.holds<double>("d") ||
        !predicted.holds<int64_t>("lq") || !scores.holds<double>("d"))
        return misused();
    const auto classes = labels.as<const int64_t>();
    const auto all = scores.as<const double>();
    if (!classes.size || all.size % classes.size || losses.as<double>().size != classes.size ||
        predicted.as<int64_t>().size != classes.size)
        return misused();
    return PyBool_FromLong(unlocked([&] {
        return hinge_losses(all, classes, {delta, is_squared != 0}, losses.as<double>().items,
                            predicted.as<int64_t>().items);
    }));
}

template <PyObject* (*function)(PyObject*)>
PyObject* guarded(PyObject*, PyObject* arguments) {
    try {
        return function(arguments);
    } catch (const std::exception&) {  // only allocating throws
        return PyErr_NoMemory();
    }
}

PyMethodDef functions[] = {
    {"scan", guarded<scan>, METH_VARARGS, nullptr},
    {"count_lines", guarded<count_lines>, METH_VARARGS, nullptr},
    {"distinct", guarded<distinct>, METH_VARARGS, nullptr},
    {"write_rows", guarded<write_rows>, METH_VARARGS, nullptr},
    {"hinge", guarded<hinge>, METH_VARARGS, nullptr},
    {nullptr, nullptr, 0, nullptr},
};
PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, "_scanner", nullptr, 0, functions, nullptr, nullptr, nullptr, nullptr,
};

}  // namespace

PyMODINIT_FUNC PyInit__scanner() { return PyModule_Create(&definition); }
