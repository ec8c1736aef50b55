//! Arrays of gigabytes, whose page faults would otherwise cost more than the work done in them.

use bytemuck::Zeroable;

const HUGE_PAGE: usize = 2 << 20;

/// `len` zeros, on huge pages where the system has them.
pub(crate) fn zeroed<T: Zeroable + Clone>(len: usize) -> Vec<T> {
    // The allocator gets a large zeroed block straight from the system, and leaves it untouched.
    let mut items = vec![T::zeroed(); len];
    if size_of_val(items.as_slice()) >= 2 * HUGE_PAGE {
        prefer_huge_pages(&mut items);
    }
    items
}

#[cfg(all(target_os = "linux", feature = "os"))]
fn prefer_huge_pages<T>(items: &mut [T]) {
    let start = items.as_mut_ptr().cast::<u8>();
    let skipped = start.addr().next_multiple_of(HUGE_PAGE) - start.addr();
    let length = size_of_val(items).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    // SAFETY: the range lies within `items`, and this advice changes no contents. If it is refused,
    // the pages merely stay small.
    unsafe { libc::madvise(start.wrapping_add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
}

#[cfg(not(all(target_os = "linux", feature = "os")))]
fn prefer_huge_pages<T>(_: &mut [T]) {}
