import { vi } from 'vitest';

/** Stands for a faulty driver: from now on, a kernel's WGSL is changed before it is compiled. */
export function breakShaders(kernel, right, wrong) {
  const { createShaderModule } = GPUDevice.prototype;
  return vi.spyOn(GPUDevice.prototype, 'createShaderModule').mockImplementation(function ({
    label,
    code,
  }) {
    const changed = label?.startsWith(`${kernel}/`) ? code.replaceAll(right, wrong) : code;
    return createShaderModule.call(this, { label, code: changed });
  });
}
