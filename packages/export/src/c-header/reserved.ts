import { mayBeMacro, wordSet } from '@mordant/targets';

/** Keywords of C, C++ and Objective-C, and macros that a host is likely to have, from the C library to `windows.h`. */
const WORDS = wordSet(`
  alignas alignof and and_eq asm auto bitand bitor bool break case catch char class co_await co_return co_yield compl
  concept const const_cast consteval constexpr constinit continue decltype default delete do double dynamic_cast else enum
  explicit export extern false float for friend goto if inline int long mutable namespace new noexcept not not_eq nullptr
  operator or or_eq private protected public register reinterpret_cast requires restrict return short signed sizeof static
  static_assert static_cast struct switch template this thread_local throw true try typedef typeid typename typeof
  typeof_unqual union unsigned using virtual void volatile while xor xor_eq
  complex errno i386 imaginary linux math_errhandling noreturn stderr stdin stdout unix far interface near pascal small nil
  Nil BUFSIZ DEBUG EDOM EOF ERANGE ERROR FALSE I IN NDEBUG NO OUT TRUE WIN32 YES
`);

export const isReservedInC = (name: string): boolean => WORDS.has(name) || name.endsWith('_t') || mayBeMacro(name);
